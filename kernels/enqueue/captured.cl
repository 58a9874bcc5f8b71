typedef struct {
  uchar low;
  uint rest;
  ushort halves[2];
} Parts;

// Each child rebuilds one input from values of a different size and alignment, as they were when captured.
PARENT {
  for (uint i = 0; i < 4; ++i) {
    uint word = in[COUNT - 1 - i];
    const uchar top = word >> 24;
    const float4 bytes = convert_float4(as_uchar4(word));
    const Parts parts = {word & 0xff, word >> 8, {word & 0xffff, word >> 16}};
    void (^child)(void) = ^{
      const uint rebuilt[] = {(uint)top << 24 | (word & 0xffffff), as_uint(convert_uchar4(bytes)),
                              parts.rest << 8 | parts.low, upsample(parts.halves[1], parts.halves[0])};
      const bool agree = rebuilt[0] == rebuilt[1] && rebuilt[1] == rebuilt[2] && rebuilt[2] == rebuilt[3];
      if (I % 4 == i) out[I] = (I == i ? rebuilt[i] : in[OPPOSITE]) + agree;
    };
    word = 0;
    must_succeed(refusals, enqueue_kernel(QUEUE, NO_WAIT, EVERY_ITEM, child));
  }
}
