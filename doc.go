// Package byrokit holds no code: it is the root of a module that reads the data of Bethesda's games.
//
// One package reads each format: bsa, esm, nif, spt, dds, bgsm and facegen. Package datadir opens a whole install,
// scene and export load and draw it, and oracle checks files and compares them with other readers.
// docs/packages.md has the map.
package byrokit
