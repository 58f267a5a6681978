# A whole plugin, typed by hand: it adds a pan, and puts one in a new room.
byrokit_plugin: 1
game: sse
name: Pan.esp
header:
  fields:
    author: A cook
    masters:
    - file: Base.esm
records:
- type: MISC
  key: 000800:Pan.esp
  fields:
    editor_id: CookPan
    name: Frying Pan
    model:
      path: demo\Crate.nif
    data: {value: 12, weight: 2.5}
- type: CELL
  key: 000801:Pan.esp
  fields:
    editor_id: CookKitchen
    data: {flags: interior}
- type: REFR
  key: 000802:Pan.esp
  fields:
    base: 000800:Pan.esp
    placement:
      position: {x: 0, y: 64, z: 8}
