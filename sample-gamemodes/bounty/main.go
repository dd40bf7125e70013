// Each kill raises the price on your head, and those who bring you down share it by damage.
package main

import (
	"fmt"
	"time"

	"bardo"
)

var settings struct {
	RespawnMs  int64 `json:"respawn_ms"`
	PerKill    int64 `json:"per_kill"`
	WantedFrom int64 `json:"wanted_from"`
}

func init() {
	bardo.Handle(bardo.Handlers{
		Start:       start,
		PlayerDeath: playerDeath,
		PlayerLeave: forget,
		GameEvent:   gameEvent,
	})
}

func start(given bardo.JSON) {
	if err := given.Decode(&settings); err != nil {
		panic(err)
	}
}

func playerDeath(death bardo.Death) {
	victim, killer := death.Victim, death.Killer
	victim.SetRespawn(new(time.Duration(settings.RespawnMs)*time.Millisecond), nil)
	// The bounty outlives any other death, or the wanted would jump off a cliff.
	if killer == nil || killer.Player == victim.Player {
		return
	}

	var price int64
	update(victim, func(it *hunter) { price, it.Bounty = it.Bounty, 0 })
	for _, share := range split(price, *killer, attackersOnline(victim)) {
		earner := update(share.to, func(it *hunter) { it.Earned += share.amount })
		bardo.Emit("paid", share.amount, share.to)
		rank(share.to, earner.Earned)
	}

	bounty := update(*killer, func(it *hunter) { it.Bounty += settings.PerKill }).Bounty
	if bounty >= settings.WantedFrom && bounty-settings.PerKill < settings.WantedFrom {
		bardo.Show.Announce(fmt.Sprintf("Wanted: %s, for %d", nameOf(*killer), bounty), bardo.AudienceAll)
	}
}

func attackersOnline(victim bardo.Life) (online []bardo.Attacker) {
	attackers, _ := victim.Attackers()
	for _, attacker := range attackers {
		player, err := attacker.Life.Info()
		if err == nil && player.Online && attacker.Life.Player != victim.Player {
			online = append(online, attacker)
		}
	}
	return online
}

func gameEvent(name string, player *bardo.Life, data bardo.JSON) {
	if command, ok := bardo.ReadCommand(name, data); ok && command.Name == "bounty" && player != nil {
		own := load(*player)
		bardo.Show.Chat(fmt.Sprintf("Your head is worth %d, and you have earned %d", own.Bounty, own.Earned), *player)
	}
}

// Go asks for a main, but Bardo calls only the handlers.
func main() {}
