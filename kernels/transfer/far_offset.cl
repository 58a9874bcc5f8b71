// FORMS calls MOVE once for each pair of a load and a store. Each has an offset of its own.
#define MOVE(form, load, store, Element) \
  store(load(offsets[form], (global const Element*)in), offsets[form], (global Element*)out);

kernel void move(global const uint* offsets, global const ushort* in, global ushort* out) {
  FORMS
}
