package dds

// maxPixels bounds one decoded image at 256 MiB. The smaller mips of a larger texture still decode.
const maxPixels = 8192 * 8192
