// Ownership, errors and bad input. It runs under a leak checker, with a folder to write in.

#include <pthread.h>

#include "checks.h"

static OndeviceCorrector *corrector;
static const char *folder;
static int releases;

static void count_release(void *context) { *(int *)context += 1; }
static const OndeviceOwner COUNTED = {&releases, count_release};

static bool gives(const OndeviceCorrector *own, const char *text, const OndeviceOptions *options,
                  const char *expected) {
  OndeviceCorrection *made;
  OK(ondevice_correct(own, &(OndeviceInput){.text = T(text)}, options, &made));
  bool agreed = strcmp(made->text.data, expected) == 0;
  ondevice_correction_free(made);
  return agreed;
}

static void refuses(OndeviceInput input, OndeviceOptions options, const char *message) {
  OndeviceCorrection *made = (OndeviceCorrection *)&input;
  FAILS(ondevice_correct(corrector, &input, &options, &made), BAD_ARGUMENT, message);
  CHECK(made == NULL);
}

static void bad_input_is_refused(void) {
  OndeviceInput hello = {.text = T("héllo")};
  OndeviceOptions none = {0};
  refuses((OndeviceInput){.text = T("ab\xff")}, none, "not UTF-8, at byte 2");
  refuses((OndeviceInput){.text = T("\xed\xa0\xbd")}, none, "not UTF-8");
  refuses((OndeviceInput){.text = T(NULL)}, none, "text is NULL");
  refuses((OndeviceInput){.text = {"a", SIZE_MAX}}, none, "can't have the length");
  refuses((OndeviceInput){.text = T("a"), .tap_count = 1}, none, "taps is NULL");
  refuses((OndeviceInput){T("a"), &(OndeviceTap){1, 1, false}, 1, NULL, 0}, none, "need a layout");
  refuses((OndeviceInput){hello.text, NULL, 0, &(OndeviceConfidence){0, 2, 0.5}, 1},
          (OndeviceOptions){.source = ONDEVICE_SOURCE_ASR}, "inside a character");
  refuses(hello, (OndeviceOptions){.source = 7}, "7 is no source");
  refuses(hello, (OndeviceOptions){.word_count = 2}, "words is NULL");
  refuses(hello, (OndeviceOptions){.before = T("\x80")}, "before is not UTF-8");
  refuses(hello, (OndeviceOptions){.min_confidence = 2, .has_min_confidence = true}, "0 to 1");

  OndeviceCorrection *made;
  FAILS(ondevice_correct(NULL, &hello, NULL, &made), BAD_ARGUMENT, "corrector is NULL");
  FAILS(ondevice_correct(corrector, NULL, NULL, &made), BAD_ARGUMENT, "input is NULL");
  FAILS(ondevice_correct(corrector, &hello, NULL, NULL), BAD_ARGUMENT, "out is NULL");
  FAILS(ondevice_suggest(corrector, &hello, 2, 3, NULL, &made), BAD_ARGUMENT, "cursor");
  FAILS(ondevice_suggest(corrector, &hello, 0, 3, &(OndeviceOptions){.partial = true}, &made),
        BAD_ARGUMENT, "take no");
  FAILS(ondevice_corrector_preload(corrector, T("fr")), BAD_ARGUMENT, "en or zh");

  OndeviceBundle *bundle;
  OndeviceLayout *layout;
  OndeviceCorrector *other;
  FAILS(ondevice_bundle_open(NULL, &bundle), BAD_ARGUMENT, "folder is NULL");
  FAILS(ondevice_bundle_open(folder, &bundle), BAD_BUNDLE, "no manifest.json");
  FAILS(ondevice_layout_new(&(OndeviceKey){T("a"), 0, 0, 0, 1}, 1, &layout), BAD_ARGUMENT, "size");
  FAILS(ondevice_corrector_new(&(OndeviceSettings){0}, &other), BAD_ARGUMENT, "one bundle");
  ondevice_bundle_free(bundle);
  ondevice_layout_free(layout);
  ondevice_corrector_free(other);
}

static void a_batch_keeps_its_order_and_its_nuls(void) {
  OndeviceInput inputs[] = {{.text = {"a\0 teh cat", 10}}, {.text = {NULL, 0}}, {.text = T("teh")}};
  OndeviceText expected[] = {{"a\0 the cat", 10}, T(""), T("the")};
  OndeviceCorrection *made[COUNT(inputs)];
  OK(ondevice_correct_batch(corrector, inputs, COUNT(inputs), NULL, made));
  for (size_t at = 0; at < COUNT(inputs); at++) {
    CHECK(same(made[at]->text, expected[at]));
    ondevice_correction_free(made[at]);
  }
  OK(ondevice_correct_batch(corrector, NULL, 0, NULL, NULL));
}

static void *correct_beside_others(void *unused) {
  CHECK(strcmp(ondevice_last_error(), "") == 0);
  CHECK(gives(corrector, "Please recieve the pakage.", NULL, "Please receive the package."));
  return unused;
}

static void threads_share_a_corrector(void) {
  pthread_t threads[3];
  for (size_t at = 0; at < COUNT(threads); at++)
    CHECK(pthread_create(&threads[at], NULL, correct_beside_others, NULL) == 0);
  for (size_t at = 0; at < COUNT(threads); at++) CHECK(pthread_join(threads[at], NULL) == 0);
}

static void a_vocabulary_is_saved_and_loaded(void) {
  char path[4096];
  snprintf(path, sizeof path, "%s/words.json", folder);
  OndeviceVocabulary *first, *second;
  FAILS(ondevice_vocabulary_load(path, &first), NO_FILE, "words.json");
  FAILS(ondevice_vocabulary_from_json(T("{"), &first), BAD_VOCABULARY, "damaged");
  OK(ondevice_vocabulary_new((OndeviceText[]){T("Zoë"), T("gone")}, 2, &first));
  OK(ondevice_vocabulary_add(first, T("nginx"), (OndeviceText[]){T("engine x")}, 1));
  OK(ondevice_vocabulary_remove(first, T("Gone")));
  OK(ondevice_vocabulary_reject(first, &(OndeviceEdit){.original = T("teh")}));
  OK(ondevice_vocabulary_block(first, T("duck")));
  OK(ondevice_vocabulary_learn(first, T("skibidi rizz")));
  OK(ondevice_vocabulary_save(first, path));
  OK(ondevice_vocabulary_load(path, &second));
  OndeviceTexts *saved, *loaded;
  OK(ondevice_vocabulary_to_json(first, &saved));
  OK(ondevice_vocabulary_to_json(second, &loaded));
  CHECK(same(saved->items[0], loaded->items[0]));
  CHECK(strstr(loaded->items[0].data, "duck") && strstr(loaded->items[0].data, "rizz"));
  ondevice_texts_free(saved);
  ondevice_texts_free(loaded);
  ondevice_vocabulary_free(first);

  CHECK(gives(corrector, "teh engine x", &(OndeviceOptions){.vocabulary = second}, "teh nginx"));
  OndeviceTexts *words, *aliases;
  bool listed;
  OK(ondevice_vocabulary_words(second, &words));
  OK(ondevice_vocabulary_aliases(second, T("NGINX"), &aliases));
  OK(ondevice_vocabulary_contains(second, T("zoë"), &listed));
  ondevice_vocabulary_free(second);
  CHECK(listed && words->count == 2 && same(words->items[0], T("Zoë")));
  CHECK(aliases->count == 1 && same(aliases->items[0], T("engine x")));
  ondevice_texts_free(words);
  ondevice_texts_free(aliases);
}

// The files of the English bundle, each at an odd address.
static const char *const NAMES[] = {"manifest.json",      "tables.safetensors",
                                    "ranker.safetensors", "vocabulary.safetensors",
                                    "network.safetensors", "encoder.onnx", "decoder.onnx"};
static OndeviceFile files[COUNT(NAMES)];
static uint8_t memory[40 << 20];

static void read_files(void) {
  uint8_t *next = memory + 1;
  for (size_t at = 0; at < COUNT(NAMES); at++) {
    char path[256];
    snprintf(path, sizeof path, "ondevice/bundled/en/%s", NAMES[at]);
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t length = fread(next, 1, memory + sizeof memory - next, file);
    fclose(file);
    files[at] = (OndeviceFile){T(NAMES[at]), next, length};
    next += length + length % 2;
  }
}

static OndeviceStatus from_memory(size_t count, OndeviceHost host, OndeviceCorrector **out) {
  OndeviceBundle *bundle;
  releases = 0;
  OK(ondevice_bundle_from_memory(T("held"), files, count, COUNTED, &bundle));
  OndeviceSettings settings = {.bundles = &bundle, .bundle_count = 1, .host = host};
  OndeviceStatus status = ondevice_corrector_new(&settings, out);
  ondevice_bundle_free(bundle);
  return status;
}

static void lent_memory_is_released_once(void) {
  OndeviceCorrector *own;
  OK(from_memory(COUNT(files), (OndeviceHost){0}, &own));
  CHECK(gives(own, "teh cat", NULL, "the cat") && releases == 0);
  ondevice_corrector_free(own);
  CHECK(releases == 1);

  OK(from_memory(1, (OndeviceHost){0}, &own));
  FAILS(ondevice_corrector_preload(own, T("en")), BAD_BUNDLE, "tables.safetensors is missing");
  ondevice_corrector_free(own);
  OndeviceBundle *bundle;
  FAILS(ondevice_bundle_from_memory(T("held"), NULL, 0, COUNTED, &bundle), BAD_BUNDLE, "missing");
  CHECK(releases == 2);
}

static void predict_nothing(void *context, OndeviceText package, const OndeviceArray *inputs,
                            size_t count, OndevicePrediction *prediction) {
  CHECK(context == &releases && same(package, T("encoder")) && count == 2);
  CHECK(same(inputs[0].name, T("words")) && inputs[0].shape[1] == 24 && inputs[0].integers);
  ondevice_prediction_add(prediction, &inputs[0]);
}

static void a_core_ml_bundle_needs_a_host(void) {
  static char manifest[4096];
  const char *old = (const char *)files[0].data, *format = strstr(old, "\"onnx\"");
  int before = (int)(format - old), after = (int)files[0].length - before - 6;
  snprintf(manifest, sizeof manifest, "%.*s\"coreml\"%.*s", before, old, after, format + 6);
  files[0] = (OndeviceFile){files[0].name, (const uint8_t *)manifest, strlen(manifest)};

  OndeviceCorrector *own;
  FAILS(from_memory(COUNT(files), (OndeviceHost){0}, &own), BAD_BUNDLE, "in the coreml format");
  OK(from_memory(COUNT(files) - 2, (OndeviceHost){predict_nothing, COUNTED}, &own));
  OndeviceCorrection *made;
  OndeviceInput input = {.text = T("Teh wolk ws fon nd ber, nd hes frend sed it wos to lat")};
  FAILS(ondevice_correct(own, &input, NULL, &made), NETWORK_FAILED, "floats is NULL");
  ondevice_corrector_free(own);
  CHECK(releases == 2);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  folder = argv[1];
  corrector = shipped((OndeviceSettings){.threads = 2});
  bad_input_is_refused();
  a_batch_keeps_its_order_and_its_nuls();
  threads_share_a_corrector();
  a_vocabulary_is_saved_and_loaded();
  ondevice_corrector_free(corrector);
  read_files();
  lent_memory_is_released_once();
  a_core_ml_bundle_needs_a_host();
  return 0;
}
