package facegen

import (
	"image"

	"github.com/byrokit/byrokit/diag"
)

// EGT holds the modes of a head's skin colour.
type EGT struct {
	Width, Height int
	Basis         uint32 // names the statistical model that the modes belong to
	Symmetric     []TextureMode
	Asymmetric    []TextureMode
	Warnings      []diag.Warning
}

// TextureMode is a change of colour for each pixel.
type TextureMode struct {
	Offset int64     // in the file
	Scale  float32   // turns a stored value into steps of an 8-bit colour
	Planes [3][]byte // red, green and blue: a signed byte for each pixel, row by row
}

// ParseEGT reads an .egt file.
func ParseEGT(data []byte) (*EGT, error) { return newReader(data).egt() }

func (r *reader) egt() (*EGT, error) {
	var e EGT
	var rows, columns, symmetric, asymmetric uint32
	err := r.header(KindEGT, func() {
		rows = r.Field("height").U32()
		columns = r.Field("width").U32()
		symmetric = r.Framing("symmetric_count").U32()
		asymmetric = r.Framing("asymmetric_count").U32()
		e.Basis = r.Field("basis").U32()
	})
	switch {
	case err != nil:
		return nil, err
	case max(rows, columns) > maxSide && uint64(rows)*uint64(columns) > uint64(r.Len()):
		return nil, diag.Corruptf(8, r.What, "the file cannot hold modes of %d x %d pixels", columns, rows)
	case max(rows, columns) > maxSide:
		return nil, diag.Unsupportedf("modes of %d x %d pixels are over the limit of %d a side", columns, rows, maxSide)
	}
	e.Width, e.Height = int(columns), int(rows)
	pixels := e.Width * e.Height
	mode := func() TextureMode {
		m := TextureMode{Offset: r.Offset(), Scale: r.Field("scale").F32()}
		for i, name := range [...]string{"red", "green", "blue"} {
			m.Planes[i] = r.Field(name).Bytes(pixels)
		}
		return m
	}
	e.Symmetric = readList(r, "symmetric_modes", symmetric, 4+3*pixels, mode)
	e.Asymmetric = readList(r, "asymmetric_modes", asymmetric, 4+3*pixels, mode)
	e.Warnings, err = r.finish()
	if err != nil {
		return nil, err
	}
	return &e, nil
}

// Apply adds each mode to the colours of skin at its weight: a character's FGTS field holds the symmetric ones.
// The modes are stretched over the image with their first row at its top, and alpha is kept. Missing and non-finite
// weights count as 0, and extra ones are ignored.
func (e *EGT) Apply(skin *image.NRGBA, symmetric, asymmetric []float32) {
	if e.Width*e.Height == 0 || len(e.Symmetric)+len(e.Asymmetric) == 0 {
		return
	}
	sum := make([]float32, e.Width*e.Height)
	width, height := skin.Rect.Dx(), skin.Rect.Dy()
	for channel := range 3 {
		clear(sum)
		addPlanes(sum, e.Symmetric, symmetric, channel)
		addPlanes(sum, e.Asymmetric, asymmetric, channel)
		for y := range height {
			y0, y1, down := between(y, height, e.Height)
			above, below, row := sum[y0*e.Width:], sum[y1*e.Width:], skin.Pix[y*skin.Stride+channel:]
			for x := range width {
				x0, x1, across := between(x, width, e.Width)
				change := mix(mix(above[x0], above[x1], across), mix(below[x0], below[x1], across), down)
				row[4*x] = byte(min(max(float32(row[4*x])+change+0.5, 0), 255))
			}
		}
	}
}

func addPlanes(sum []float32, modes []TextureMode, weights []float32, channel int) {
	for i := range min(len(modes), len(weights)) {
		if factor := weights[i] * modes[i].Scale; acts(factor) {
			for j, v := range modes[i].Planes[channel] {
				sum[j] += factor * float32(int8(v))
			}
		}
	}
}

// between returns the two of n samples around the centre of pixel i of size, and the share of the second.
func between(i, size, n int) (first, second int, share float32) {
	at := max((float32(i)+0.5)*float32(n)/float32(size)-0.5, 0)
	first = min(int(at), n-1)
	return first, min(first+1, n-1), at - float32(first)
}

func mix(a, b, share float32) float32 { return a + (b-a)*share }
