module bardo

go 1.26
