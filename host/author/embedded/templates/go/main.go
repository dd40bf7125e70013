package main

import (
	"fmt"
	"time"

	"bardo"
)

var settings struct {
	RespawnMs int64 `json:"respawn_ms"`
}

func init() {
	bardo.Handle(bardo.Handlers{Start: start, PlayerDeath: playerDeath, PlayerLeave: playerLeave})
}

func start(given bardo.JSON) {
	if err := given.Decode(&settings); err != nil {
		panic(err)
	}
}

func playerDeath(death bardo.Death) {
	delay := time.Duration(settings.RespawnMs) * time.Millisecond
	death.Victim.SetRespawn(&delay, &bardo.Spawn{Position: bardo.Vec3{X: 0, Y: 10, Z: 0}})
	if killer := death.Killer; killer != nil && *killer != death.Victim {
		var kills int
		bardo.Storage.Get(killsKey(*killer), &kills)
		bardo.Storage.Set(killsKey(*killer), kills+1)
		bardo.Emit("kills", kills+1, *killer)
	}
}

func playerLeave(player bardo.Life) {
	bardo.Storage.Remove(killsKey(player))
}

func killsKey(life bardo.Life) string {
	return fmt.Sprint("kills:", life.Player)
}

// Go asks for a main, but Bardo calls only the handlers.
func main() {}
