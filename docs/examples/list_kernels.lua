-- Prints the kernels of every AMDGPU code object in the files that it is given.
-- It exits with 1, and says why, if a file has no code object, is damaged, or needs zstd or xz.
require("gpu_binary")

-- Returns the number of code objects.
local function list(file)
    local count = 0
    for _, member in ipairs(file.members or {}) do
        if member.has_file then count = count + list(member.file) end
    end
    for _, image in ipairs(file.images or {}) do
        if image.is_packed then error(image.label, 0) end
        if image.has_code_object then
            count = count + 1
            print("code object", image.code_object.flags.machine)
            for _, kernel in ipairs(image.kernels) do
                local rsrc2 = (kernel.descriptor or kernel.legacy_header).compute_pgm_rsrc2
                print("kernel", kernel.name, kernel.entry_address, kernel.summary, rsrc2.user_sgpr_count,
                    kernel.has_metadata and kernel.metadata.count or 0)
            end
        end
    end
    return count
end

local status = 0
for _, path in ipairs(arg) do
    print("file", path)
    local is_read, reason = pcall(function()
        if list(GpuBinary:from_file(path)) == 0 then error("found no AMDGPU code object", 0) end
    end)
    if not is_read then
        io.stderr:write(path, ": ", tostring(reason), "\n")
        status = 1
    end
end
os.exit(status)
