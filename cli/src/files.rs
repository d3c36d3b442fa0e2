//! Input and output, where `-` is the standard stream and a file is written whole or left as it was.

use crate::failure::{Failure, Result};
use memmap2::Mmap;
use spvlower_core::Limits;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use tempfile::TempPath;

fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn display_name(path: &Path, standard: &str) -> String {
    if is_standard(path) { standard.to_owned() } else { path.to_string_lossy().replace(char::is_control, "\u{fffd}") }
}

/// What messages call an output.
pub fn name(path: &Path) -> String {
    display_name(path, "<stdout>")
}

pub struct Input {
    /// What diagnostics call it.
    pub name: String,
    pub bytes: Bytes,
}

pub enum Bytes {
    Mapped(Mmap),
    Read(Vec<u8>),
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(bytes) => bytes,
            Self::Read(bytes) => bytes,
        }
    }
}

/// Maps a file, so that its large constants are read only if they are needed. What cannot be mapped is read whole.
pub fn read(path: &Path, limits: &Limits) -> Result<Input> {
    let name = display_name(path, "<stdin>");
    let bytes = match is_standard(path) {
        true => read_stream(io::stdin().lock(), limits),
        false => File::open(path).and_then(|file| map(&file).map_or_else(|| read_stream(file, limits), Ok)),
    };
    Ok(Input { bytes: bytes.map_err(|error| Failure::io(&name, "read", &error))?, name })
}

fn map(file: &File) -> Option<Bytes> {
    // SAFETY: as for any compiler that maps its input, the file must not be changed while the command runs.
    let mapped = unsafe { Mmap::map(file) };
    // Devices and the files of `/proc` have no length, whatever they hold.
    mapped.ok().filter(|bytes| !bytes.is_empty()).map(Bytes::Mapped)
}

/// A stream may never end, so all its bytes count against the limit.
fn read_stream(stream: impl Read, limits: &Limits) -> io::Result<Bytes> {
    let (most, mut bytes) = (u64::from(limits.input_bytes), Vec::new());
    if stream.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!(
            "more than {most} bytes of input\n\
             help: name a file, whose large constants do not count, or raise the `input_bytes` limit (--max-input-bytes)"
        )));
    }
    Ok(Bytes::Read(bytes))
}

/// Writes each output. No file is replaced until all of them have been written.
pub fn write(outputs: &[(&Path, &[u8])]) -> Result {
    let failed = |path: &Path, error: io::Error| Failure::io(&name(path), "write", &error);
    let (mut streams, mut drafts) = (Vec::new(), Vec::new());
    for &(path, bytes) in outputs {
        match replaceable(path).map_err(|error| failed(path, error))? {
            Some(file) => drafts.push((path, draft(&file, bytes).map_err(|error| failed(path, error))?, file)),
            None => streams.push((path, bytes)),
        }
    }
    for (path, bytes) in streams {
        stream(path, bytes).map_err(|error| failed(path, error))?;
    }
    for (path, draft, file) in drafts {
        draft.persist(file).map_err(|error| failed(path, error.error))?;
    }
    Ok(())
}

/// Writes to standard output.
pub fn print(bytes: &[u8]) -> Result {
    write(&[(Path::new("-"), bytes)])
}

/// Whether writing one path would destroy what was written to the other.
pub fn collide(first: &Path, second: &Path) -> bool {
    match (replaceable(first), replaceable(second)) {
        (Ok(Some(first)), Ok(Some(second))) => first == second,
        _ => is_standard(first) && is_standard(second),
    }
}

/// The regular file that a path leads to, which need not exist yet. Devices, pipes and open descriptors have none.
fn replaceable(path: &Path) -> io::Result<Option<PathBuf>> {
    let names_folder = |path: &Path| path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        _ if is_standard(path) || names_folder(path) => return Ok(None),
        Ok(found) if !found.is_file() => return Ok(None),
        // A cycle of symbolic links is such an error, so the loop below always ends.
        Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
        _ => {}
    }
    let mut path = std::path::absolute(path)?;
    loop {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(None) };
        let folder = folder.canonicalize()?;
        // `/dev/stdout` leads here. Replacing the file behind it would cut off whoever has it open.
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
}

/// A temporary file beside `file` that has its permissions and the new bytes.
fn draft(file: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = file.parent().unwrap_or(file);
    let mut draft = tempfile::Builder::new().prefix(".spvlower").make_in(folder, |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(file) {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(bytes)?;
    Ok(draft.into_temp_path())
}

fn stream(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_standard(path) {
        let mut out = io::stdout().lock();
        return out.write_all(bytes).and_then(|()| out.flush());
    }
    File::options().append(true).open(path)?.write_all(bytes)
}
