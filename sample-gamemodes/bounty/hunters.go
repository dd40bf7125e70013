package main

import (
	"cmp"
	"fmt"
	"slices"

	"bardo"
)

const boardRows = 5

// A hunter is what storage has for each player, until they leave.
type hunter struct {
	Bounty int64 `json:"bounty"`
	Earned int64 `json:"earned"`
}

func keyOf(life bardo.Life) string { return fmt.Sprint("hunter:", life.Player) }

func load(life bardo.Life) (it hunter) {
	bardo.Storage.Get(keyOf(life), &it)
	return it
}

func update(life bardo.Life, change func(*hunter)) hunter {
	it := load(life)
	change(&it)
	bardo.Storage.Set(keyOf(life), it)
	return it
}

func forget(life bardo.Life) { bardo.Storage.Remove(keyOf(life)) }

func nameOf(life bardo.Life) string {
	player, _ := life.Info()
	return player.Name
}

type leader struct {
	Player bardo.PlayerID `json:"player"`
	bardo.Row
}

// rank puts a player's earnings on the scoreboard, if they are among the highest so far.
func rank(life bardo.Life, earned int64) {
	var leaders []leader
	bardo.Storage.Get("leaders", &leaders)
	leaders = slices.DeleteFunc(leaders, func(it leader) bool { return it.Player == life.Player })
	leaders = append(leaders, leader{life.Player, bardo.Row{Name: nameOf(life), Score: float64(earned)}})
	slices.SortStableFunc(leaders, func(a, b leader) int { return cmp.Compare(b.Score, a.Score) })
	leaders = leaders[:min(len(leaders), boardRows)]
	bardo.Storage.Set("leaders", leaders)

	var rows []bardo.Row
	for _, it := range leaders {
		rows = append(rows, it.Row)
	}
	bardo.Show.Scoreboard("Best hunters", rows, bardo.AudienceAll)
}
