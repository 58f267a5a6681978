package schema

import "strings"

// actorValueID is an actor value, such as health or a skill: a number until Skyrim, and a link from Fallout 4 on.
func actorValueID(name string) *node {
	newVegas := strings.NewReplacer("small-guns", "guns", "throwing", "survival", "detect-life-range", "turbo")
	return oneOf(
		i32(name).enum(oblivionValueNames).in(oblivion),
		i32(name).enum(falloutValueNames).in(fo3),
		i32(name).enum(newVegas.Replace(falloutValueNames)+" dehydration hunger sleep-deprivation damage-threshold").
			in(fnv),
		i32(name).enum(skyrimValueNames).in(skyrims),
		link(name, "AVIF").in(since(fo4)),
	)
}

const oblivionValueNames = `-1=none strength intelligence willpower agility speed endurance personality luck health
	magicka fatigue encumbrance armorer athletics blade block blunt hand-to-hand heavy-armor alchemy alteration
	conjuration destruction illusion mysticism restoration acrobatics light-armor marksman mercantile security sneak
	speechcraft aggression confidence energy responsibility bounty fame infamy magicka-multiplier night-eye
	attack-bonus defend-bonus casting-penalty blindness chameleon invisibility paralysis silence confusion
	detect-item-range spell-absorption spell-reflection swim-speed water-breathing water-walking stunted-magicka
	detect-life-range reflect-damage telekinesis resist-fire resist-frost resist-disease resist-magic
	resist-normal-weapons resist-paralysis resist-poison resist-shock vampirism darkness resist-water-damage`

const scriptValueNames = ` variable-1 variable-2 variable-3 variable-4 variable-5 variable-6 variable-7 variable-8
	variable-9 variable-10 `

const falloutValueNames = `-1=none aggression confidence energy responsibility mood strength perception endurance
	charisma intelligence agility luck action-points carry-weight critical-chance heal-rate health melee-damage
	resist-damage resist-poison resist-radiation speed fatigue karma experience head-condition torso-condition
	left-arm-condition right-arm-condition left-leg-condition right-leg-condition brain-condition barter big-guns
	energy-weapons explosives lockpick medicine melee-weapons repair science small-guns sneak speech throwing unarmed
	inventory-weight paralysis invisibility chameleon night-eye detect-life-range resist-fire water-breathing
	radiation bloody-mess unarmed-damage assistance resist-shock resist-frost resist-energy resist-emp` +
	scriptValueNames + "ignore-crippled-limbs"

// skyrimValueNames has the eighteen skills four times: themselves, and three things that act on them.
var skyrimValueNames = "-1=none aggression confidence energy morality mood assistance " + skyrimSkillsWith("") + `
	health magicka stamina heal-rate magicka-rate stamina-rate speed inventory-weight carry-weight critical-chance
	melee-damage unarmed-damage mass voice-points voice-rate resist-damage resist-poison resist-fire resist-shock
	resist-frost resist-magic resist-disease 53=paralysis invisibility night-eye detect-life-range water-breathing
	water-walking 60=fame infamy jumping-bonus ward-power right-item-charge armor-perks shield-perks ward-deflection` +
	scriptValueNames + `bow-speed-bonus favor-active favors-per-day favors-per-day-timer left-item-charge
	spell-absorption blindness weapon-speed shout-recovery bow-stagger-bonus telekinesis favor-points-bonus
	last-bribed-or-intimidated last-flattered movement-noise bypass-vendor-stolen-check bypass-vendor-keyword-check
	waiting-for-player ` + skyrimSkillsWith("-modifier") + skyrimSkillsWith("-advance") + `left-weapon-speed
	dragon-souls combat-heal-rate ` + skyrimSkillsWith("-power") + `dragonrend attack-damage heal-rate-multiplier
	magicka-rate-multiplier stamina-rate-multiplier werewolf-perks vampire-perks grab-offset grabbed
	163=reflect-damage`

func skyrimSkillsWith(suffix string) string {
	skills := strings.Fields(`one-handed two-handed archery block smithing heavy-armor light-armor pickpocket
		lockpicking sneak alchemy speech alteration conjuration destruction illusion restoration enchanting`)
	return strings.Join(skills, suffix+" ") + suffix + " "
}
