kernel void sample(read_only image2d_t image, sampler_t sampler, global const float* xs, float y, global uint* out) {
  out[get_global_id(0)] = read_imageui(image, sampler, (float2)(xs[get_global_id(0)], y)).x;
}
