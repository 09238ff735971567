// capture MODULE: dispatches a compute shader under RenderDoc's layer, and prints the path of the capture.
#include <dlfcn.h>
#include <renderdoc_app.h>
#include <stdio.h>

#include "tests/support/gpu.h"

// NULL unless Vulkan has loaded the layer.
static RENDERDOC_API_1_1_2 *find_renderdoc(void) {
    void *library = dlopen("librenderdoc.so", RTLD_NOW | RTLD_NOLOAD), *api = NULL;
    union {
        void *symbol;
        pRENDERDOC_GetAPI call;
    } get_api = {library != NULL ? dlsym(library, "RENDERDOC_GetAPI") : NULL};
    return get_api.symbol != NULL && get_api.call(eRENDERDOC_API_Version_1_1_2, &api) ? api : NULL;
}

static void run(const GpuWork *work) {
    GpuOutcome outcome = gpu_run(work);
    gpu_free_outcome(&outcome);
}

int main(int count, char **arguments) {
    static uint32_t words[1 << 16];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (file == NULL)
        return 2;
    size_t word_count = fread(words, sizeof *words, sizeof words / sizeof *words, file);
    (void)fclose(file);
    const GpuBinding bindings[GPU_BINDINGS] = {{BIND_STORAGE_BUFFER, .data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8)}};
    const GpuWork work = {.shaders = {{words, word_count, "main"}}, .bindings = bindings, .groups = {1, 1, 1}};
    run(&work); // opens the device

    RENDERDOC_API_1_1_2 *renderdoc = find_renderdoc();
    if (renderdoc == NULL) {
        (void)fputs("RenderDoc's Vulkan layer is not loaded.\n", stderr);
        return 1;
    }
    renderdoc->SetCaptureFilePathTemplate(arguments[1]);
    renderdoc->StartFrameCapture(NULL, NULL);
    run(&work);
    char path[FILENAME_MAX];
    if (!renderdoc->EndFrameCapture(NULL, NULL) || !renderdoc->GetCapture(0, path, NULL, NULL))
        return 1;
    return puts(path) < 0;
}
