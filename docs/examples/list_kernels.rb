# Prints the kernels of every AMDGPU code object in the files that it is given.
# It exits with 1, and says why, if a file has no code object, is damaged, or needs zstd or xz.
require "gpu_binary"

def code_objects(file)
  in_members = (file.members || []).select(&:has_file).flat_map { |member| code_objects(member.file) }
  images = file.images || []
  packed = images.find(&:is_packed)
  raise packed.label if packed
  in_members + images.select(&:has_code_object).map(&:code_object)
end

def list(object)
  puts "code object\t#{object.flags.machine}"
  object.kernels.each do |kernel|
    rsrc2 = (kernel.descriptor || kernel.legacy_header).compute_pgm_rsrc2
    puts ["kernel", kernel.name, kernel.entry_address, kernel.summary, rsrc2.user_sgpr_count,
          kernel.metadata&.count || 0].join("\t")
  end
end

status = 0
ARGV.each do |path|
  puts "file\t#{path}"
  objects = code_objects(GpuBinary.from_file(path))
  raise "found no AMDGPU code object" if objects.empty?
  objects.each { |object| list(object) }
rescue StandardError => error
  warn "#{path}: #{error.message}"
  status = 1
end
exit status
