package main

import "bardo"

type share struct {
	to     bardo.Life
	amount int64
}

// split gives each helper their part of the price by damage, rounded down, and the killer the rest.
func split(price int64, killer bardo.Life, attackers []bardo.Attacker) (shares []share) {
	var total float64
	for _, it := range attackers {
		total += it.Damage
	}
	left := price
	for _, it := range attackers {
		if part := it.Damage / total * float64(price); it.Life.Player != killer.Player && part >= 1 {
			shares = append(shares, share{it.Life, int64(part)})
			left -= int64(part)
		}
	}
	if left > 0 {
		shares = append(shares, share{killer, left})
	}
	return shares
}
