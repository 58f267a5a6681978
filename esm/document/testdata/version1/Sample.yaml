byrokit_plugin: 1
game: sse
name: Sample.esp
encoding: windows-1252
raw_ids: itself
header:
  flags: master
  keep_next_object: true
  fields:
    summary:
      version: 1.7
      record_count: auto
      next_object: 2048
    author: byrokit
    description: A hall, its guard and the hills outside.
records:
- group: TXST
  stamp: 0x2B4B
- type: TXST
  key: 000821:Sample.esp
  fields:
    editor_id: DemoGrassSet
    diffuse: demo\Grass.dds
    normal: demo\flat_n.dds
- type: TXST
  key: 000823:Sample.esp
  fields:
    editor_id: DemoDirtSet
    diffuse: demo\Dirt.dds
    normal: demo\flat_n.dds
- group: LTEX
- type: LTEX
  key: 000820:Sample.esp
  fields:
    editor_id: DemoGrass
    texture_set: 000821:Sample.esp
- type: LTEX
  key: 000822:Sample.esp
  fields:
    editor_id: DemoDirt
    texture_set: 000823:Sample.esp
- group: TREE
- type: TREE
  key: 000812:Sample.esp
  fields:
    editor_id: DemoOak
    bounds:
      min: {x: -400, y: -400, z: 0}
      max: {x: 400, y: 400, z: 850}
    model:
      _order: path _ICON
      path: \Oak.spt
      _ICON: 4f616b2e64647300
- type: TREE
  key: 000813:Sample.esp
  fields:
    editor_id: DemoMaple
    bounds:
      min: {x: -280, y: -280, z: 0}
      max: {x: 280, y: 280, z: 680}
    model:
      _order: path _ICON
      path: \Maple.spt
      _ICON: 4d61706c652e64647300
- group: LIGH
- type: LIGH
  key: 00080F:Sample.esp
  fields:
    editor_id: DemoBrazier
    model:
      path: demo\brazier.nif
    data:
      duration: -1
      radius: 300
      color: {red: 255, green: 170, blue: 90}
      flags: none
      falloff_exponent: 1
      fov: 90
      near_clip: 0
      flicker:
        period: 0
        intensity: 0
        movement: 0
      value: 0
      weight: 0
    fade: 1
- type: LIGH
  key: 000810:Sample.esp
  fields:
    editor_id: DemoCandle
    model:
      path: demo\candle.nif
    data:
      duration: -1
      radius: 140
      color: {red: 255, green: 170, blue: 90}
      flags: none
      falloff_exponent: 1
      fov: 90
      near_clip: 0
      flicker:
        period: 0
        intensity: 0
        movement: 0
      value: 0
      weight: 0
    fade: 1
- group: STAT
- type: STAT
  key: 000800:Sample.esp
  fields:
    editor_id: DemoFloor
    model:
      path: demo\Floor.nif
- type: STAT
  key: 000801:Sample.esp
  fields:
    editor_id: DemoWall
    model:
      path: demo\Wall.nif
- group: HDPT
- type: HDPT
  key: 000834:Sample.esp
  fields:
    editor_id: DemoHead
    model:
      path: demo\guard\head.nif
    flags: none
    type: face
    morphs:
    - type: expression
      path: demo\guard\head.tri
- group: RACE
- type: RACE
  key: 000831:Sample.esp
  fields:
    editor_id: DemoRace
    name: Townsfolk
    skin: 000840:Sample.esp
    coverage:
      slots: body
      armor_type: clothing
    data:
      skill_bonuses:
      - skill: aggression
        amount: 0
      - skill: aggression
        amount: 0
      - skill: aggression
        amount: 0
      - skill: aggression
        amount: 0
      - skill: aggression
        amount: 0
      - skill: aggression
        amount: 0
      - skill: aggression
        amount: 0
      height:
        male: 1
        female: 1
      weight:
        male: 1
        female: 1
      flags: playable, facegen-head
      health: 0
      magicka: 0
      stamina: 0
      carry_weight: 0
      mass: 0
      acceleration: 0
      deceleration: 0
      size: small
      head_slot: 0
      hair_slot: 0
      injured_health: 0
      shield_slot: 0
      health_regen: 0
      magicka_regen: 0
      stamina_regen: 0
      unarmed_damage: 0
      unarmed_reach: 0
      body_slot: 0
      aim_tolerance: 0
      flight_radius: 0
      angular_acceleration: 0
      angular_tolerance: 0
      more_flags: none
      mount_offset: {x: 0, y: 0, z: 0}
      dismount_offset: {x: 0, y: 0, z: 0}
      camera_offset: {x: 0, y: 0, z: 0}
    skeleton:
      male:
        start: ""
        path: demo\guard\skeleton.nif
      female:
        start: ""
        path: demo\guard\skeleton.nif
- group: ARMO
- type: ARMO
  key: 000840:Sample.esp
  fields:
    editor_id: DemoSkin
    name: Skin
    coverage:
      slots: body, hands, feet
      armor_type: light
    race: 000831:Sample.esp
    addons:
    - addon: 000841:Sample.esp
    data:
      value: 10
      weight: 1
- type: ARMO
  key: 000842:Sample.esp
  fields:
    editor_id: DemoCuirass
    name: Cuirass
    coverage:
      slots: body
      armor_type: light
    race: 000831:Sample.esp
    addons:
    - addon: 000843:Sample.esp
    data:
      value: 10
      weight: 1
- group: NPC_
- type: NPC_
  key: 000830:Sample.esp
  fields:
    editor_id: DemoGuard
    config:
      flags: none
      magicka_offset: 0
      stamina_offset: 0
      level: 1
      min_level: 0
      max_level: 0
      speed: 100
      disposition: 0
      template_flags: none
      health_offset: 0
      bleedout_override: 0
    race: 000831:Sample.esp
    name: Hall Guard
    head_parts:
    - 000834:Sample.esp
    height: 1
    weight: 50
    outfit: 000832:Sample.esp
- group: LVLI
- type: LVLI
  key: 000833:Sample.esp
  fields:
    editor_id: DemoGuardKit
    chance_none: 0
    flags: use-all
    entries:
    - data:
        level: 1
        form: 000844:Sample.esp
        count: 1
        unused_2: "0000"
    - data:
        level: 1
        form: 000846:Sample.esp
        count: 1
        unused_2: "0000"
- group: ARMA
- type: ARMA
  key: 000841:Sample.esp
  fields:
    editor_id: DemoSkinAddon
    coverage:
      slots: body, hands, feet
      armor_type: light
    race: 000831:Sample.esp
    data:
      priority:
        male: 5
        female: 5
      weight_slider:
        male: none
        female: none
      detection_sound: 0
      weapon_adjust: 0
    male_model:
      path: demo\guard\body.nif
- type: ARMA
  key: 000843:Sample.esp
  fields:
    editor_id: DemoCuirassAddon
    coverage:
      slots: body
      armor_type: light
    race: 000831:Sample.esp
    data:
      priority:
        male: 5
        female: 5
      weight_slider:
        male: none
        female: none
      detection_sound: 0
      weapon_adjust: 0
    male_model:
      path: demo\guard\cuirass.nif
- group: OTFT
- type: OTFT
  key: 000832:Sample.esp
  fields:
    editor_id: DemoGuardOutfit
    items:
    - 000842:Sample.esp
    - 000833:Sample.esp
- group: CELL
- group: interior-block 0
- group: interior-sub-block 0
- type: CELL
  key: 000900:Sample.esp
  depth: 3
  fields:
    editor_id: DemoHall
    name: Hall
    data:
      flags: interior
      more_flags: none
    lighting:
      ambient_color: {red: 70, green: 64, blue: 60}
      directional_color: {red: 120, green: 116, blue: 110}
      fog_color: {red: 0, green: 0, blue: 0}
      fog_near: 0
      fog_far: 0
      directional_azimuth: 0
      directional_elevation: 0
      directional_fade: 0
      fog_clip_distance: 0
      fog_power: 0
      directional_ambient:
        x_plus: {red: 0, green: 0, blue: 0}
        x_minus: {red: 0, green: 0, blue: 0}
        y_plus: {red: 0, green: 0, blue: 0}
        y_minus: {red: 0, green: 0, blue: 0}
        z_plus: {red: 0, green: 0, blue: 0}
        z_minus: {red: 0, green: 0, blue: 0}
        specular: {red: 0, green: 0, blue: 0}
        fresnel_power: 0
      far_fog_color: {red: 0, green: 0, blue: 0}
      fog_max: 0
      light_fade_start: 0
      light_fade_end: 0
      inherited: none
- group: cell-children 000900:Sample.esp
- group: persistent
- type: ACHR
  key: 000901:Sample.esp
  flags: persistent
  fields:
    base: 000830:Sample.esp
    placement:
      position: {x: -300, y: -170, z: 0}
      rotation: {x: 0, y: 0, z: 0.6981317}
- group: temporary
- type: REFR
  key: 000902:Sample.esp
  fields:
    base: 000809:Sample.esp
    placement:
      position: {x: 200, y: -220, z: 0}
      rotation: {x: 0, y: 0, z: 0}
- type: REFR
  key: 000903:Sample.esp
  fields:
    base: 000808:Sample.esp
    placement:
      position: {x: -280, y: -200, z: 0}
      rotation: {x: 0, y: 0, z: 0.5235988}
- group: WRLD
- type: WRLD
  key: 000A00:Sample.esp
  fields:
    editor_id: DemoWorld
    name: The Hills
    default_heights:
      land: 0
      water: -4096
- group: world-children 000A00:Sample.esp
- group: exterior-block -1,-1
- group: exterior-sub-block -1,-1
- type: CELL
  key: 000A20:Sample.esp
  fields:
    data:
      flags: none
      more_flags: none
    grid:
      x: -1
      y: -1
      hidden_land: none
      unused: "000000"
- group: INGR
- type: INGR
  key: 00A000:Sample.esp
  flags: compressed
  fields:
    _order: name editor_id keyword_count keywords item _ZZZZ
    name: "Two\r\nlines é"
    editor_id: Odd
    keyword_count: auto
    keywords:
    - 000900:Sample.esp
    - 7F000901
    item:
      value: 1
      weight: {_raw: 0100a07f}
    _ZZZZ: "09000000"
- type: INGR
  key: 00A001:Sample.esp
  fields:
    keywords:
    - 000900:Sample.esp
    item:
      value: 1
      weight: "-0"
- group: DIAL
- type: DIAL
  key: 00A002:Sample.esp
  fields:
    response_count: auto
- group: topic-children 00A002:Sample.esp
- type: INFO
  key: 00A003:Sample.esp
