package main

import (
	"time"

	"bardo"
)

func init() {
	bardo.Handle(bardo.Handlers{PlayerDeath: playerDeath})
}

func playerDeath(death bardo.Death) {
	delay := 10 * time.Second
	death.Victim.SetRespawn(&delay, &bardo.Spawn{Position: bardo.Vec3{X: 1, Y: 2, Z: 3}, Heading: 90})
}

func main() {}
