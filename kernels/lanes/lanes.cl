// Evaluates one expression per form. Each operand and result has a slot of 16 lanes, aligned for any width.
#define OPERAND(array, Vector) (*(global const Vector*)(array + item * 16))
#define X(Vector) OPERAND(x, Vector)
#define Y(Vector) OPERAND(y, Vector)
#define MASK(Vector) OPERAND(mask, Vector)
#define EVALUATE(form, Vector, expression) \
  *(global Vector*)(out + (form * get_global_size(0) + item) * 16) = expression;

kernel void evaluate(global const T* x, global const T* y, global const UNSIGNED* mask, global RESULT* out) {
  const size_t item = get_global_id(0);
  DECLARATIONS
  FORMS(EVALUATE)
}
