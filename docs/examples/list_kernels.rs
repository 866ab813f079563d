//! Prints what a loader needs from host libraries, bundles and code objects: entries, notes and kernels.
//! It exits with 1, and says why, if a file has no code object or cannot be read in full.
#![allow(unused_parens, unused_variables, dead_code)] // For the generated modules.
mod amdgpu_generation;
mod amdgpu_kernel_descriptor;
mod ccob_header;
mod hsa_code_object;
mod offload_bundle_header;

use std::io::Read;
use std::process::ExitCode;

use ccob_header::{CcobHeader, CcobHeader_Methods};
use hsa_code_object::{HsaCodeObject, HsaCodeObject_HsaSymbol};
use kaitai::{BytesReader, KStruct, OptRc};
use object::{Object, ObjectSection};
use offload_bundle_header::OffloadBundleHeader;

const MAX_EXPANDED_BYTES: usize = 1 << 30;
const LINKED_FILE: u16 = 3; // ET_DYN
const DYNAMIC_SYMBOLS: u32 = 11; // SHT_DYNSYM
const LEGACY_KERNEL: u8 = 10; // STT_AMDGPU_HSA_KERNEL
const ELF_MAGIC: &[u8] = b"\x7fELF";
const COMPRESSED_MAGIC: &[u8] = b"CCOB";

/// Kaitai's error is no `std::error::Error`, so this takes anything that can be printed.
struct Failure(String);

impl<E: std::fmt::Debug> From<E> for Failure {
    fn from(error: E) -> Self {
        Failure(format!("{error:?}"))
    }
}

type Result<T> = std::result::Result<T, Failure>;

fn require(holds: bool, complaint: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Failure(complaint.into())) }
}

fn parse<T: KStruct + 'static>(data: &[u8]) -> Result<OptRc<T>> {
    Ok(T::read_into(&BytesReader::from(data.to_vec()), None, None)?)
}

fn slice(data: &[u8], offset: usize, size: usize) -> Result<&[u8]> {
    require(offset <= data.len() && size <= data.len() - offset, "a bundle is cut short")?;
    Ok(&data[offset..offset + size])
}

fn list_kernel(symbol: &HsaCodeObject_HsaSymbol) -> Result<()> {
    let name = symbol.name()?;
    // An instance of a record type is read anew at each call, which panics while an earlier result is borrowed.
    let descriptor = symbol.descriptor()?.clone();
    let entry_address = symbol.value().wrapping_add_signed(*descriptor.kernel_code_entry_byte_offset());
    let user_sgprs = *descriptor.compute_pgm_rsrc2()?.user_sgpr_count()?;
    println!("kernel\t{}\t{entry_address:#x}\t{}\t{}\t{user_sgprs}", &name[..name.len() - 3],
        descriptor.group_segment_fixed_size(), descriptor.vgprs_allocated()?);
    Ok(())
}

fn list_code_object(data: &[u8]) -> Result<()> {
    let object = parse::<HsaCodeObject>(data)?;
    require(*object.file_type() == LINKED_FILE, "a code object is not linked, so it has no addresses yet")?;
    println!("code object\t{}", object.machine());
    let mut symbols = Vec::new();
    for section in object.sections()?.iter() {
        let table = section.note_table()?.clone();
        if !table.is_none() {
            for note in table.notes().iter() {
                println!("note\t{}\t{}\t{}", note.owner(), note.note_type(), note.body().len());
            }
        }
        if *section.section_type() == DYNAMIC_SYMBOLS {
            symbols = section.symbols()?.clone();
        }
    }
    require(!symbols.is_empty(), "a code object has no section of dynamic symbols, so its kernels cannot be found")?;
    for symbol in symbols {
        require(*symbol.info() & 0xf != LEGACY_KERNEL, "a code object is V1 or V2, whose kernels have no descriptor")?;
        if *symbol.has_descriptor()? {
            list_kernel(&symbol)?;
        }
    }
    Ok(())
}

/// Returns the plain bundle, and the size of the compressed one.
fn expand(data: &[u8]) -> Result<(Vec<u8>, usize)> {
    let header = parse::<CcobHeader>(&data[..data.len().min(32)])?;
    require(header.uncompressed_size() <= MAX_EXPANDED_BYTES, "a bundle expands to more than 1 GiB")?;
    let start = *header.len_header()? as usize;
    let is_sized = *header.version() != 1;
    let size = if is_sized { header.total_size() } else { data.len() };
    let packed = slice(data, start, size - start)?;
    require(is_sized || !packed.windows(4).any(|bytes| bytes == COMPRESSED_MAGIC),
        "a bundle of version 1 states no size, and hides the next")?;
    let mut plain = vec![0; header.uncompressed_size()];
    match *header.method() {
        CcobHeader_Methods::Zstd => zstd::Decoder::new(packed)?.read_exact(&mut plain)?,
        _ => flate2::read::ZlibDecoder::new(packed).read_exact(&mut plain)?,
    }
    Ok((plain, size))
}

/// Returns the number of code objects, and the bundle's size.
fn list_bundle(data: &[u8]) -> Result<(usize, usize)> {
    if data.starts_with(COMPRESSED_MAGIC) {
        let (plain, size) = expand(data)?;
        let (count, _) = list_plain_bundle(&plain)?;
        return Ok((count, size));
    }
    list_plain_bundle(data)
}

fn list_plain_bundle(data: &[u8]) -> Result<(usize, usize)> {
    require(data.starts_with(b"__CLANG"), "not an ELF file or a bundle")?;
    let header = parse::<OffloadBundleHeader>(data)?;
    let mut count = 0;
    for entry in header.entries().iter().filter(|entry| *entry.len_body() != 0) {
        println!("entry\t{}\t{}", entry.id(), entry.len_body());
        let body = slice(data, *entry.ofs_body() as usize, *entry.len_body() as usize)?;
        if body.starts_with(ELF_MAGIC) {
            list_code_object(body)?;
            count += 1;
        }
    }
    let size = *header.len_bundle()? as usize;
    Ok((count, size))
}

fn list_file(path: &str) -> Result<()> {
    let whole = std::fs::read(path)?;
    let mut data = &whole[..];
    if data.starts_with(ELF_MAGIC) {
        // `e_machine` is EM_AMDGPU, which the crate `object` has no name for.
        if data.get(18..20) == Some(&[224, 0]) {
            return list_code_object(data);
        }
        let host = object::File::parse(data)?;
        data = host.section_by_name(".hip_fatbin").map_or(Ok(&[][..]), |section| section.data())?;
        require(!data.is_empty(), "it has no section .hip_fatbin with bytes")?;
    }
    let mut total = 0;
    while !data.is_empty() {
        let (count, size) = list_bundle(data)?;
        total += count;
        let padding = data[size..].iter().take_while(|&&byte| byte == 0).count();
        data = &data[size + padding..];
    }
    require(total != 0, "found no AMDGPU code object")
}

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in std::env::args().skip(1) {
        println!("file\t{path}");
        if let Err(Failure(reason)) = list_file(&path) {
            eprintln!("{path}: {reason}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
