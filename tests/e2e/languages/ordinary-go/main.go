// Go as it is usually written. Each game event tries one thing, and emits what came of it.
package main

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"
	"sync"
	"time"

	"bardo"
)

//go:embed motto.txt
var motto string

type node struct {
	next *node
	name string
}

var (
	kept   *node
	hoard  [][]byte
	jobs   = make(chan string)
	rounds int
)

func say(value any) { bardo.Emit("said", value, bardo.AudienceServer) }

func depth(n int) int { return depth(n+1) + 1 }

var tries = map[string]func(data bardo.JSON){
	"embed": func(bardo.JSON) { say(strings.TrimSpace(motto)) },
	"print": func(bardo.JSON) {
		fmt.Print("a", "é\n")
		log.Print("b")
	},
	"file": func(bardo.JSON) {
		_, err := os.ReadFile("motto.txt")
		say(err != nil)
	},
	"crypto": func(bardo.JSON) { say(len(rand.Text())) },
	"wait-group": func(bardo.JSON) {
		var group sync.WaitGroup
		squares := make([]int, 4)
		for i := range squares {
			group.Go(func() { squares[i] = i * i })
		}
		group.Wait()
		say(squares)
	},
	"unawaited": func(bardo.JSON) { go func() { runtime.Gosched(); go say("late") }() },
	"worker": func(bardo.JSON) {
		go func() {
			for job := range jobs {
				say(job)
			}
		}()
	},
	"job":        func(data bardo.JSON) { jobs <- string(data) },
	"after-func": func(bardo.JSON) { time.AfterFunc(time.Second, func() { say("rang") }) },
	"nothing":    func(bardo.JSON) {},
	"sleep": func(bardo.JSON) {
		time.Sleep(time.Hour)
		say(time.Now().UnixMilli())
	},
	"timeout": func(bardo.JSON) {
		limited, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		<-limited.Done()
		say(limited.Err().Error())
	},
	"refusal": func(bardo.JSON) {
		_, err := bardo.Players.Find("nobody")
		say(errors.Is(err, bardo.ErrUnknownPlayer))
	},
	"reshaped": func(bardo.JSON) {
		var count int
		bardo.Storage.Set("count", "three")
		_, err := bardo.Storage.Get("count", &count)
		say(errors.Is(err, bardo.ErrInvalidData))
	},
	"round-trip": func(data bardo.JSON) {
		var value struct {
			ID    bardo.PlayerID `json:"id"`
			State bardo.State    `json:"state"`
		}
		if err := data.Decode(&value); err != nil {
			say(err.Error())
			return
		}
		say(string(bardo.Encode(value)))
	},
	"large": func(bardo.JSON) {
		bardo.Storage.Set("large", strings.Repeat("x", 40_000))
		go func() {
			var text bardo.JSON
			bardo.Storage.Get("large", &text)
			say(len(text))
		}()
	},
	"keep": func(bardo.JSON) {
		for i := range 200 {
			kept = &node{kept, fmt.Sprint("node ", i)}
		}
	},
	"litter": func(bardo.JSON) {
		for range 100 {
			hoard = [][]byte{make([]byte, 10_000)}
		}
	},

	"nil":       func(bardo.JSON) { say(new(node).next.name) },
	"goroutine": func(bardo.JSON) { go func() { panic("in a goroutine") }() },
	"deadlock":  func(bardo.JSON) { <-make(chan int) },
	"exit":      func(bardo.JSON) { log.Fatal("no more") },
	"bytes":     func(bardo.JSON) { bardo.Log(bardo.LevelInfo, "é"[:1]) },
	"recursion": func(bardo.JSON) { say(depth(0)) },
	"loop": func(bardo.JSON) {
		for {
			rounds++
		}
	},
	"hoard": func(bardo.JSON) { hoard = append(hoard, make([]byte, 100<<20)) },
}

func init() {
	bardo.Handle(bardo.Handlers{
		GameEvent:   func(name string, _ *bardo.Life, data bardo.JSON) { tries[name](data) },
		PileExpired: func(string) {},
	})
}

func main() {}
