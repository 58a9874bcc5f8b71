// FORMS calls its argument with an index and a type, for each width. The bytes between the vectors give the
// driver padding to get wrong.
#define DECLARE(form, Vector) , uchar before##form, Vector vector##form
#define SAVE(form, Vector)                                         \
  bytes[launch * FORM_COUNT + form] = before##form;                \
  *(global Vector*)(out + (launch * FORM_COUNT + form) * 16) = vector##form;

kernel void save_arguments(global T* out, global uchar* bytes, uint launch FORMS(DECLARE)) {
  FORMS(SAVE)
}
