module conformance

go 1.26

require bardo v0.0.0

replace bardo => ./.bardo/sdk/go
