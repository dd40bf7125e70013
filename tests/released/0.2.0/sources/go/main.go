// Uses every import and export, and reports what it sees. The other languages do the same.
package main

import (
	"math"
	"time"

	"bardo"
)

var point = bardo.Spawn{
	Position: bardo.Vec3{X: 1.5, Y: 2, Z: -3},
	Heading:  450,
	Interior: 7,
	Data:     `{"shield": true}`,
}

func note(name string, values ...any) {
	if err := bardo.Emit(name, values, bardo.AudienceServer); err != nil {
		panic(err)
	}
}

func code(err error) string {
	if err == nil {
		return "ok"
	}
	return err.Error()
}

func codeOf[T any](_ T, err error) string { return code(err) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// orNull gives empty text as the other languages have it.
func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func start(given bardo.JSON) {
	// The script SDKs draw once here, to seed their language's own random.
	bardo.Random()
	var settings struct{ Greeting string }
	must(0, given.Decode(&settings))
	note("start", settings.Greeting, bardo.NowMs())
	for level := range bardo.LevelError + 1 {
		bardo.Log(level, level.String())
	}
}

func playerJoin(life bardo.Life, returning bool) bardo.JoinChoice {
	it := must(life.Info())
	note("join", life, returning, it.Key, it.Name, orNull(it.Team), it.State, it.Online)
	switch it.Key {
	case "held":
		return bardo.JoinChoiceHold
	case "placed":
		return bardo.JoinChoiceAt(point)
	}
	return nil
}

func lossFor(death bardo.Death) bardo.Loss {
	switch {
	case death.Weapon == "top" && death.Killer != nil:
		return bardo.Loss{
			Keep:     bardo.KeepTop(1),
			Rest:     bardo.DestinationPile,
			Position: &bardo.Vec3{X: 4, Z: 4},
			Lifetime: new(5 * time.Second),
			Looters:  bardo.LootersOnly{death.Killer.Player},
		}
	case death.Weapon == "stacks":
		return bardo.Loss{Keep: bardo.KeepStacks{0}, Looters: bardo.LootersEveryone}
	case death.Weapon == "destroy":
		return bardo.Loss{Keep: bardo.KeepTop(0), Rest: bardo.DestinationDestroy}
	}
	return bardo.Loss{}
}

func playerDeath(death bardo.Death) {
	victim := death.Victim
	note("death", victim, death.Killer, death.Weapon, death.BodyPart, death.Position, death.Interior, death.AtMs)
	if death.Weapon == "void" {
		note("eliminate", code(victim.Eliminate()))
		return
	}
	zone := bardo.Items.ZoneAt(death.Position)
	note("victim", must(victim.KilledBy()), must(victim.InDuel()), must(victim.IsSkulled()), zone)
	for _, held := range must(victim.Carried()) {
		stack := held.Stack
		note("carried", stack.Item, stack.Quantity, stack.Data, orNull(held.Slot), bardo.Items.Value(stack.Item))
	}
	note("loss", code(victim.SetItemLoss(lossFor(death))), code(victim.SetItemLoss(lossFor(death))))
	note("hold", code(victim.HoldRespawn()), code(bardo.Timers.Set("wake", time.Second, victim)))
}

func timer(name string, data bardo.JSON) {
	var victim bardo.Life
	must(0, data.Decode(&victim))
	at := func(x float64) *bardo.Spawn { return &bardo.Spawn{Position: bardo.Vec3{X: x, Y: 8, Z: 7}} }
	note("timer", name, code(victim.ReleaseRespawn()))
	note("decide", code(victim.SetRespawn(nil, at(math.NaN()))))
	note("decide", code(victim.SetRespawn(new(4000*time.Second), nil)))
	note("decide", code(victim.SetRespawn(new(2*time.Second), at(9))))
	note("decide", code(victim.SetRespawn(nil, nil)))
}

func init() {
	bardo.Handle(bardo.Handlers{
		Start:       start,
		PlayerJoin:  playerJoin,
		PlayerDeath: playerDeath,
		Timer:       timer,
		GameEvent:   gameEvent,
		PlayerLeave: func(life bardo.Life) {
			it := must(bardo.Players.Get(life.Player))
			note("leave", it.Life, it.Online, it.Position, it.Interior)
		},
		PlayerSpawn: func(life bardo.Life, at bardo.Spawn, cause bardo.SpawnCause) {
			note("spawn", life, at.Position, at.Heading, at.Interior, at.Data, cause)
		},
		GraveLooted: func(grave bardo.Grave, looter bardo.Life, taken []bardo.Stack) {
			note("looted", grave.ID, grave.Pile, grave.Owner, grave.Position, grave.Interior, looter)
			for _, stack := range taken {
				note("taken", stack.Item, stack.Quantity, stack.Data)
			}
		},
		GraveExpired: func(grave bardo.Grave) { note("expired", grave.ID, grave.Pile) },
		DeathSettled: func(victim bardo.Life, grave string) { note("settled", victim, orNull(grave)) },
		ChooseSpawn: func(victim bardo.Life, wish bardo.JSON) *bardo.Spawn {
			note("choose", victim, wish)
			if wish == `"anywhere"` {
				return nil
			}
			return &point
		},
		TeamChanged: func(life bardo.Life, oldTeam, newTeam string) {
			note("team", life, orNull(oldTeam), orNull(newTeam))
		},
		Message: func(sender, topic string, life *bardo.Life, data bardo.JSON) {
			note("message", sender, topic, life, data)
		},
		PileLooted: func(pile string, looter bardo.Life, taken []bardo.Stack) {
			note("pile", pile, looter, taken[0].Item, taken[0].Quantity)
		},
		PileExpired: func(pile string) { note("gone", pile) },
		OrderShort: func(life bardo.Life, stacks []bardo.Stack, adding bool) {
			note("short", life, stacks[0].Item, stacks[0].Quantity, adding)
		},
	})
}

func gameEvent(name string, life *bardo.Life, data bardo.JSON) {
	switch name {
	case "storage":
		useStorage(*life)
	case "items":
		useItems(*life)
	case "show":
		useShow(*life)
	case "talk":
		useMessages(*life)
	case "move":
		useHolders(*life)
	case "combat":
		useCombat(*life)
	case "world":
		useWorld()
	case "revive":
		note("revive", code(life.SpawnNow(&point)), code(life.SpawnNow(nil)))
	case "release":
		note("release", code(bardo.ReleaseAll()))
	case "charge":
		note("charge", code(life.Take(bardo.Stack{Item: "coins", Quantity: 5})))
	case "command":
		if command, ok := bardo.ReadCommand(name, data); ok {
			args := append(command.Args, "", "")
			note("command", command.Name, command.Text, orNull(args[0]), orNull(args[1]))
		}
	case "echo":
		var to bardo.Audience = bardo.AudienceAll
		if life != nil {
			to = *life
		}
		note("echo", code(bardo.Emit("echo", data, to)))
	default:
		bardo.Storage.Set("k:lost", true)
		panic("on purpose")
	}
}

func useStorage(life bardo.Life) {
	for _, key := range []string{"k:a", "k:b", "k:c", "other"} {
		bardo.Storage.Set(key, life)
	}
	stored := func(key string) (life *bardo.Life) {
		must(bardo.Storage.Get(key, &life))
		return life
	}
	remainingMs := func() any {
		if left, isSet, _ := bardo.Timers.Remaining("never"); isSet {
			return left.Milliseconds()
		}
		return nil
	}
	note("remove", code(bardo.Storage.Remove("k:b")), stored("k:b"))
	note("keys", must(bardo.Storage.Keys("k:", "")), must(bardo.Storage.Keys("k:", "k:c")))
	note("stored", must(stored("k:a").Info()).Key)
	bardo.Timers.Set("never", 500*time.Millisecond, nil)
	note("remaining", remainingMs(), code(bardo.Timers.Cancel("never")))
	note("remaining", remainingMs())
}

func gems(quantity uint32) bardo.Stack {
	return bardo.Stack{Item: "gem", Quantity: quantity, Data: bardo.Encode(map[string]int{"cut": 2})}
}

func useItems(life bardo.Life) {
	note("give", code(life.Give(gems(5))))
	note("take", code(life.Take(gems(2))))
	note("take", code(life.Take(bardo.Stack{Item: "gem", Quantity: 1})))
	note("give", code(life.Give(bardo.Stack{Item: "gem"})))
	note("mark", code(life.SetSkulled(true)), code(life.SetTeam("red")), code(life.SetTeam("")))
}

func useWorld() {
	note("players", must(bardo.Players.All()), must(bardo.Players.Find("ann")), codeOf(bardo.Players.Find("nobody")))
	note("chance", bardo.Random())
	for _, it := range bardo.SpawnPoints() {
		note("point", it.Point.Position.X, it.Point.Heading, orNull(it.Team))
	}
}

func useShow(life bardo.Life) {
	show, all := bardo.Show, bardo.AudienceAll
	note("show", code(show.Chat("a \"é\"\n", life)), code(show.Announce("Go", all)))
	note("show", code(show.HUD("a", "Lap 1", all)), code(show.HUD("a", "", life)))
	note("show", code(show.Countdown("b", "Back in", 1500*time.Millisecond, life)))
	rows := []bardo.Row{{Name: `A"`, Score: 3}, {Name: "B", Score: -0.1}}
	note("show", code(show.Scoreboard("Kills", rows, all)), code(show.Scoreboard("", nil, life)))
}

func useMessages(life bardo.Life) {
	team := code(life.SetSecretTeam("spy"))
	whisper := code(bardo.EmitToTeam("spy", "whisper", map[string]int{"n": 1}))
	full := code(bardo.Publish("ping", &life, map[string]string{"n": "é"}))
	note("talk", team, whisper, full, code(bardo.Publish("ping", nil, nil)), must(bardo.Storage.Version()))
}

func useHolders(life bardo.Life) {
	move := func(from, to bardo.Holder, quantity uint32) (pile string, err error) {
		return bardo.Items.Transfer(from, to, []bardo.Stack{gems(quantity)})
	}
	hand := bardo.HolderSlot{Player: life.Player, Name: "hand"}
	held := codeOf(move(life, hand, 1))
	near := bardo.HolderPile{
		Position: bardo.Vec3{X: 1, Z: 1},
		Lifetime: new(5 * time.Second),
		Looters:  bardo.LootersEveryone,
	}
	pile := must(move(hand, near, 1))
	greedy := codeOf(move(bardo.HolderGrave(pile), life, 2))
	lost := codeOf(move(life, bardo.HolderGrave("x"), 1))
	far := bardo.NewPile{
		Position: bardo.Vec3{X: 2, Z: 2},
		Interior: 4,
		Lifetime: new(9 * time.Second),
		Looters:  bardo.LootersOnly{life.Player},
	}
	dropped := must(bardo.Items.DropPile([]bardo.Stack{{Item: "bread", Quantity: 2}}, far))
	note("move", held, pile, greedy, lost, dropped)
	for _, it := range must(bardo.Items.Graves(nil, "")) {
		first := it.Contents[0]
		note("grave", it.ID, it.Pile, it.Owner, it.Position, it.Interior, it.ExpiresAtMs, it.Pending,
			first.Item, first.Quantity, first.Data)
	}
	note("pages", len(must(bardo.Items.Graves(&life.Player, ""))), len(must(bardo.Items.Graves(nil, "gravestone_1"))))
}

func useCombat(life bardo.Life) {
	attackers := must(life.Attackers())
	for _, it := range attackers {
		note("attacker", it.Life, it.Damage, it.Weapon, it.LastAtMs)
	}
	note("kill", code(life.Kill(&attackers[0].Life, "void")), code(life.Kill(nil, "")))
}

func main() {}
