package main

import (
	"fmt"
	"math/rand/v2"
	"time"

	"bardo"
)

func init() {
	bardo.Handle(bardo.Handlers{GameEvent: func(string, *bardo.Life, bardo.JSON) {
		fmt.Println("at", time.Now().Unix(), "pick", rand.Int())
		panic("again")
	}})
}

func main() {}
