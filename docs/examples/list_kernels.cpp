// Prints the kernels of every AMDGPU code object in the files that it is given. It expands zstd bundles with libzstd.
// It exits with 1, and says why, if a file has no code object or cannot be read in full.
#include <zstd.h>

#include <fstream>
#include <iostream>
#include <stdexcept>

#include "gpu_binary.h"

static const uint64_t MAX_EXPANDED_BYTES = 1 << 30;

// A record keeps all that was read through it. So each code object gets a record of its own, which is then freed.
static void list_code_object(kaitai::kstream* stream) {
    stream->seek(0);
    amdgpu_code_object_t object(stream);
    std::cout << "code object\t" << object.flags()->machine() << "\n";
    for (auto kernel : *object.kernels()) {
        auto rsrc2 = kernel->is_legacy() ? kernel->legacy_header()->compute_pgm_rsrc2()
                                         : kernel->descriptor()->compute_pgm_rsrc2();
        std::cout << "kernel\t" << kernel->name() << "\t" << kernel->entry_address() << "\t"
                  << kernel->summary() << "\t" << rsrc2->user_sgpr_count() << "\t"
                  << (kernel->has_metadata() ? kernel->metadata()->count() : 0) << "\n";
    }
}

static size_t checked(size_t zstd_result) {
    if (ZSTD_isError(zstd_result)) throw std::runtime_error(ZSTD_getErrorName(zstd_result));
    return zstd_result;
}

static std::string expand(compressed_bundle_t* bundle) {
    uint64_t size = bundle->header()->uncompressed_size();
    if (size > MAX_EXPANDED_BYTES) throw std::runtime_error("a bundle expands to more than 1 GiB");
    std::string data = bundle->data(), plain(size, '\0');
    // Version 1 states no size, so its `data` runs to the end of the section.
    if (bundle->header()->version() == 1) data.resize(checked(ZSTD_findFrameCompressedSize(data.data(), data.size())));
    if (checked(ZSTD_decompress(plain.data(), size, data.data(), data.size())) != size) {
        throw std::runtime_error("a bundle does not expand to its stated size");
    }
    return plain;
}

// Returns the number of code objects.
static int list(gpu_binary_t* file) {
    int count = 0;
    if (file->kind() == gpu_binary_t::FILE_KINDS_ARCHIVE) {
        for (auto member : *file->members()) {
            if (member->has_file()) count += list(member->file());
        }
    }
    if (!file->has_images()) return count;
    for (auto image : *file->images()) {
        if (image->is_packed() && image->container() == gpu_binary_t::FILE_KINDS_BUNDLES) {
            auto bundle = file->parts()->at(image->part_index())->bundles()->at(image->group_index());
            kaitai::kstream stream(expand(bundle->compressed()));
            gpu_binary_t plain(&stream);
            count += list(&plain);
        } else if (image->is_packed()) {
            throw std::runtime_error(image->label());
        } else if (image->has_code_object()) {
            list_code_object(image->image()->_io());
            count++;
        }
    }
    return count;
}

int main(int count, char** paths) {
    int status = 0;
    for (int index = 1; index < count; index++) {
        std::cout << "file\t" << paths[index] << "\n";
        try {
            std::ifstream input(paths[index], std::ios::binary);
            if (!input) throw std::runtime_error("cannot open it");
            kaitai::kstream stream(&input);
            gpu_binary_t file(&stream);
            if (list(&file) == 0) throw std::runtime_error("found no AMDGPU code object");
        } catch (const std::exception& error) {
            std::cerr << paths[index] << ": " << error.what() << "\n";
            status = 1;
        }
    }
    return status;
}
