package schema

// This file holds how fast actors move.

var _ = define("MOVT", "movement type", skyrims|fo4, func() members {
	return members{
		editorID(),
		sub("MNAM", text("name")),
		movementSpeeds(),
		subOf("INAM", "animation_thresholds", f32("direction").unit("radians"), f32("speed"), f32("rotation_speed")),
		sub("JNAM", f32("float_height")).in(fo4),
		sub("LNAM", f32("flight_angle_gain")).in(fo4),
	}
})

// movementSpeeds is a speed for each direction and gait. Rotations are in radians a second.
func movementSpeeds() *node {
	inDirections := func(directions, gaits string) *node {
		return eachOf(directions, func(name string) *node { return tuple(name, floats(gaits)) })
	}
	const onGround, turns = "left right forward back ", "pitch roll yaw"
	speeds := func(parts ...*node) *node { return tuple("speeds", parts...) }
	return sub("SPED", oneOf(
		speeds(
			inDirections("forward left right back up down", "stand walk jog run sprint acceleration deceleration"),
			inDirections(turns, "stand walk jog run sprint acceleration deceleration"),
		).in(starfield),
		speeds(inDirections(onGround+turns, "stand walk run sprint"), mayEnd(), unused(rest)).when(fromVersion(104)),
		speeds(inDirections(onGround+turns, "walk run"), mayEnd(), array("unknown", 3, unknownFloat())).
			when(fromVersion(60)),
		speeds(inDirections(onGround+"turn", "walk run"), mayEnd(), f32("moving_turn")),
	))
}
