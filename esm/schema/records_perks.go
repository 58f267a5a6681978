package schema

var _ = define("PERK", "perk", fallouts|skyrims|fo4, func() members {
	return members{
		headerFlags("2=not-playable").in(since(skyrim)),
		editorID(),
		numberedFragments(),
		displayName(),
		description(),
		icons(),
		conditions(),
		subOf("DATA", "data",
			u8("trait").yesNo(),
			u8("level"),
			u8("ranks"),
			mayEnd(),
			u8("playable").yesNo(),
			u8("hidden").yesNo(),
		),
		sub("SNAM", link("sound", "SNDR")).in(fo4),
		sub("NNAM", link("next", "PERK")).in(since(skyrim)),
		sub("FNAM", text("animation_file")).in(fo4),
		perkEffects(),
	}
})

var _ = define("PERK", "perk", starfield, func() members {
	return members{
		headerFlags("2=not-playable"),
		editorID(),
		numberedFragments(),
		components(),
		displayName(),
		description(),
		subOf("DATA", "data",
			u8("category").enum("none combat science tech physical social"),
			u8("tier").enum("none basic advanced expert master"),
			u8("crew_post").enum("any ship outpost").when(not(sized(3))),
			u8("flags").flags("trait playable hidden crew background hidden-in-menu"),
		),
		sub("TNAM", link("restriction", "KYWD")),
		sub("UNAM", link("training", "PERK")),
		sub("GNAM", text("icon_name")),
		repeat("ranks", group("rank",
			marker("PRRK", "begin"),
			perkEffects(),
			conditions(),
			perkActivities(),
			description(),
			closer("PRRF", "end"),
		)),
		repeat("bonus_perks", sub("RNAM", link("perk", "PERK"))),
	}
})

// perkActivities are the challenges that unlock the next rank.
func perkActivities() *node {
	return inline(
		sub("ATCP", u32("activity_count").counts("activities")),
		repeat("activities", group("activity",
			sub("ATAN", text("type")),
			displayName(),
			description(),
			repeat("arguments", group("argument", sub("DNAM", text("name")), conditionsWithCount())),
			sub("ANAM", text("evaluator")),
			sub("ATAV", text("configuration")),
			marker("ATAF", "end"),
		)),
	)
}

// perkEffects each set a quest's stage, give an ability, or step in at an entry point of the game's rules.
func perkEffects() *node {
	return repeat("effects", group("effect",
		subOf("PRKE", "header", u8("type").enum("quest ability entry-point"), u8("rank"), u8("priority")),
		sub("DATA", pick(func(s scope) string { return s.get("header.type").Meaning() }, cases{
			"quest": tuple("quest",
				link("quest", "QUST"),
				inline(u8("stage"), unused(3)).in(before(fo4)),
				inline(u16("stage"), mayEnd(), unused(2)).in(since(fo4)),
			),
			"ability":     link("ability", "SPEL"),
			"entry-point": tuple("entry_point", perkEntryPoint(), perkFunction(), u8("tab_count")),
		})),
		repeat("tabs", group("tab", sub("PRKC", i8("index")), conditions())).keyedBy("index"),
		inline(
			sub("EPFT", u8("value_type").enum("none float two-floats levelled-item script")),
			perkValue(),
			sub("EPF2", prose("label", Strings)),
			sub("EPF3", u16("script_flags").flags("run-immediately")),
			embeddedScript("script"),
		).in(fallouts),
		inline(
			sub("EPFT", u8("value_type").enum(`none float two-floats levelled-item activation spell text shown-text
				actor-value projectile`)),
			sub("EPFB", u16("id")).in(since(fo4)),
			sub("EPF2", prose("label", Strings)),
			subOf("EPF3", "activation",
				u16("flags").flags("run-immediately replace-default"),
				mayEnd(),
				u16("fragment"),
			),
			perkValue(),
		).in(since(skyrim)),
		closer("PRKF", "end"),
	))
}

func perkFunction() *node {
	return u8("function").enum(`1=set add multiply add-range add-actor-value absolute negative-absolute
		add-levelled-list add-activation select-spell select-text set-to-actor-value multiply-by-actor-value
		multiply-by-one-plus-actor-value set-text legendary-event`)
}

// perkValue is what an entry point's function works with.
func perkValue() *node {
	kind := func(s scope) string {
		stored := s.get("value_type").Meaning()
		if stored == "two-floats" && is("entry_point.function", 5, 12, 13, 14)(s) {
			return "actor-value"
		}
		return stored
	}
	return sub("EPFD", pick(kind, cases{
		"float":      f32("value"),
		"two-floats": tuple("value", f32("from"), f32("to")),
		"actor-value": tuple("value",
			f32("actor_value").in(before(fo4)), // its number, stored as a float
			link("actor_value", "AVIF").in(since(fo4)),
			f32("factor"),
		),
		"levelled-item": link("value", "LVLI"),
		"activation":    link("value", "SPEL"),
		"spell":         link("value", "SPEL"),
		"projectile":    link("value", "PROJ"),
		"text":          text("value"),
		"shown-text":    prose("value", Strings),
		"":              unknown(rest).named("value"),
	}))
}

func perkEntryPoint() *node {
	return inline(
		u8("point").enum(falloutEntryPoints).in(fallouts),
		u8("point").enum(creationEntryPoints+skyrimEntryPoints).in(skyrims),
		u8("point").enum(creationEntryPoints+laterEntryPoints+"137=bloody-mess-spell 156=paralyzing-palm-spell").
			in(fo4),
		u8("point").enum(creationEntryPoints+laterEntryPoints+starfieldEntryPoints).in(starfield),
	)
}

// falloutEntryPoints ends at 36 in Fallout 3.
const falloutEntryPoints = `weapon-damage critical-chance critical-damage attack-ap-cost mine-explode-chance
	range-penalty limb-damage weapon-range hit-chance experience skill-points book-skill-points recovered-health
	inventory-ap-cost disposition should-attack should-assist buy-price bad-karma good-karma ignore-locked-terminal
	levelled-list-on-death carry-weight addiction-chance addiction-duration chem-duration drinking-radiation activate
	mysterious-stranger paralyzing-palm hacking-bonus silent-running ignore-broken-lock concentrated-fire gun-spread
	kill-ap-reward enemy-critical-chance reload-speed equip-speed ap-regeneration ap-cost miss-fortune run-speed
	attack-speed radiation-consumed pip-hacker meltdown see-enemy-health jury-rigging threat-range threat
	always-fast-travel knockdown-chance strength-requirement aiming-move-speed light-items defender-threshold
	ammo-item-chance attacker-threshold throwing-velocity item-on-fire-chance unarmed-forward unarmed-back
	unarmed-crouched unarmed-counter unarmed-left unarmed-right vats-helper-chance item-damage improved-detection
	improved-spotting improved-item-detection explosion-radius`

// creationEntryPoints are those that keep their numbers from Skyrim on.
const creationEntryPoints = `1=critical-chance critical-damage mine-explode-chance limb-damage book-skill-points
	recovered-health should-attack buy-price levelled-list-on-death carry-weight addiction-chance addiction-duration
	chem-duration activate silent-running ignore-broken-lock enemy-critical-chance sneak-attack max-mines bow-zoom
	recover-arrow-chance experience telekinesis-distance telekinesis-multiplier telekinesis-damage bash-damage
	power-attack-cost power-attack-damage spell-magnitude spell-duration second-value-weight armor-weight
	incoming-stagger target-stagger attack-damage incoming-damage target-resistance spell-cost percent-blocked
	deflect-arrow-chance incoming-spell-magnitude incoming-spell-duration intimidation 46=bribe detection-light
	detection-movement 50=sweep-attack hit-spell bash-spell reanimate-spell graph-variable casting-sound
	pickpocket-chance detection-sneak-skill falling-damage lockpick-sweet-spot sell-price pickpocket-equipped
	lockpick-level lockpick-starting-arc progression-picking unbreakable-lockpicks alchemy-effectiveness swing-spell
	commanded-actor-limit sneak-spell magic-slowdown ward-absorption ingredient-effects-learned purify-ingredients
	filter-activation dual-cast 77=enchantment-power soul-captured 81=activate-label 83=poison-doses placed-item
	armor-rating lockpick-crime-chance ingredients-harvested spell-range 90=key-reward-chance `

const skyrimEntryPoints = `0=weapon-damage 44=reputation favor-points 49=soul-gem-recharge 76=tempering
	79=soul-gem-enchanting enchantments-allowed 82=shout-allowed 89=potions-created 91=allow-mount`

// laterEntryPoints are shared by Fallout 4 and Starfield, where oxygen takes the place of action points.
const laterEntryPoints = `0=breath-timer 44=ricochet-chance ricochet-damage 49=scrap-reward 76=explosion-limb-damage
	79=vats-attack-cost reflect-damage-chance 82=kill-experience 89=ricochet-critical-charge 91=auto-lockpick-chance
	auto-hack-chance typed-attack-damage typed-incoming-damage charisma-chance sprint-cost drawn-weapon-speed
	hacking-level explosion-damage explosion-scale rads-to-health scope-stability grenade-speed explosion-force
	vats-penetration-visibility max-rads vats-kill-ap-chance vats-fill-critical-on-hit vats-concentrated-chance
	vats-critical-count vats-steady-bonus typed-spell-magnitude typed-incoming-spell-magnitude gun-fu-targets
	outgoing-limb-damage restore-action-cost vats-reload-cost incoming-battery-damage vats-critical-charge
	location-experience speech-experience vats-head-shot-chance vats-hit-chance incoming-explosion-damage ammo-health
	hacking-guesses terminal-lockout undetectable invest-in-vendor limb-bash-damage run-when-encumbered
	component-radar grenade-trajectory cone-of-fire vats-concentrated-damage 138=critical-fill-on-bank
	critical-fill-on-use critical-fill-on-reward critical-fill-on-stranger gun-range hold-breath-cost decapitate
	vats-explosive-damage scrounger-chance explode-pants vats-penetration-damage gun-fu-second gun-fu-third
	gun-fu-fourth blitz-distance blitz-damage blitz-bonus-distance bash-critical-chance 157=max-fatigue
	fatigue-to-action-points `

const starfieldEntryPoints = `137=oxygen-use 156=jump-cost 159=encumbered-run-cost iron-sights-activate
	recovered-star-power production-timer activity-repetitions ship-repair-rate magazine-size
	typed-incoming-ship-damage reload-speed draw-speed research-critical-chance research-cost ship-cargo
	grav-jump-fuel grav-jump-time gravity build-cost repair-cost persuasion-chance bounty crafting-duplicate-chance
	crafting-quantity spell-area recipe-level self-hit-spell item-weight ship-targeting-cost effect-magnitude
	effect-duration effect-area grav-jump-distance social-base-chance social-bonus-chance social-level-gap zero-g-rank
	ship-weapon-recharge ship-explosion-scale ship-accuracy ship-turn-speed ship-boost-turn-speed
	ship-thruster-turn-speed ship-turn-sweet-spot planet-scan-distance jetpack-spell ship-full-repair-chance
	zero-g-recoil free-crafting-chance shot-count weapon-projectile allow-pickpocket bleedout-chance
	bleedout-recovery-chance bleedout-health mantle-spell slide-spell attacker-hit-spell boost-defeats-missiles
	boost-disengages produced-items target-lock-spell harvested-items power-generated stealth-meter aiming-spell
	affinity-gain allow-jetpack door-sound crafting-cost ship-thrusters weapon-weight damage-resistance ship-class
	locked-target-critical-chance jetpack-fuel jetpack-hover ship-targeting scan-ship-inventory ship-speed fire-rate
	ship-boost-fuel ship-boost-recharge ship-damage-mitigation ship-boost-spell scan-tracked-items scanner-zoom
	free-mod-chance scan-ship-power scan-ship-cargo scan-ship-crew scan-ship-health scan-ship-damage
	scan-ship-weapons armor-resistance ship-acceleration final-ground-damage final-ship-damage`

var _ = define("CHAL", "challenge", fnv, func() members {
	return members{
		editorID(),
		displayName(),
		icons(),
		legacyScript(),
		description(),
		subOf("DATA", "data",
			u32("type").enum(`kill-from-list kill-one kill-category hit discover use-item acquire-item use-skill damage
				use-from-list acquire-from-list statistic craft scripted`),
			u32("threshold"),
			u32("flags").flags("start-disabled recurring show-zero-progress"),
			u32("interval"),
			u16("value_1"),
			u16("value_2"),
			u32("value_3"),
		),
		sub("SNAM", link("form_1", "")),
		sub("XNAM", link("form_2", "")),
	}
})
