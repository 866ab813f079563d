<?php
// Prints the kernels of every AMDGPU code object in the files that it is given.
// It exits with 1, and says why, if a file has no code object, is damaged, or needs zstd or xz.

// One file holds a spec's class and its nested ones. The runtime has one file for each class.
spl_autoload_register(function (string $class) {
    $parts = explode('\\', $class);
    require_once ($parts[0] === 'Kaitai' ? implode('/', $parts) : $parts[0]) . '.php';
});

// Returns the number of code objects.
function listKernels(GpuBinary $file): int {
    $count = 0;
    foreach ($file->members() ?? [] as $member) {
        if ($member->hasFile()) $count += listKernels($member->file());
    }
    foreach ($file->images() ?? [] as $image) {
        if ($image->isPacked()) throw new RuntimeException($image->label());
        if (!$image->hasCodeObject()) continue;
        $count++;
        echo "code object\t", $image->codeObject()->flags()->machine(), "\n";
        foreach ($image->kernels() as $kernel) {
            $rsrc2 = ($kernel->descriptor() ?? $kernel->legacyHeader())->computePgmRsrc2();
            echo implode("\t", ['kernel', $kernel->name(), $kernel->entryAddress(), $kernel->summary(),
                $rsrc2->userSgprCount(), $kernel->metadata()?->count() ?? 0]), "\n";
        }
    }
    return $count;
}

$status = 0;
foreach (array_slice($argv, 1) as $path) {
    echo "file\t$path\n";
    try {
        if (listKernels(GpuBinary::fromFile($path)) === 0) throw new RuntimeException('found no AMDGPU code object');
    } catch (Throwable $error) {
        fwrite(STDERR, "$path: {$error->getMessage()}\n");
        $status = 1;
    }
}
exit($status);
