// Reads each kind of input through the SDK, and prints how many entries it has.
package main

import (
	"fmt"

	"bardo"
)

func count(data bardo.JSON) int {
	var entries any
	if err := data.Decode(&entries); err != nil {
		panic(err)
	}
	return len(entries.([]any))
}

func gameEvent(name string, player *bardo.Life, data bardo.JSON) {
	entries := 0
	switch name {
	case "data":
		entries = count(data)
	case "recall":
		var kept any
		bardo.Storage.Get("kept", &kept)
		entries = len(kept.([]any))
	case "carried":
		carried, _ := player.Carried()
		for _, held := range carried {
			entries += count(held.Stack.Data)
		}
	default:
		all, _ := bardo.Players.All()
		entries = len(all)
	}
	fmt.Println(entries)
}

func graveLooted(_ bardo.Grave, _ bardo.Life, taken []bardo.Stack) {
	entries := 0
	for _, stack := range taken {
		entries += count(stack.Data)
	}
	fmt.Println(entries)
}

func init() {
	timer := func(_ string, data bardo.JSON) { fmt.Println(count(data)) }
	bardo.Handle(bardo.Handlers{GameEvent: gameEvent, Timer: timer, GraveLooted: graveLooted})
}

func main() {}
