//! The programs that baselines run in: C built on the spot, Python, and our own command.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Bench, Case, Failure, Run};

/// How a C baseline is compiled.
#[derive(Clone, Copy, Debug)]
pub enum Build {
    /// `gcc -O3`.
    Plain,
    /// For this processor, with glibc's vector `exp`.
    Vectorised,
}

/// A baseline that prints the seconds that its work took, then its results.
pub struct Program {
    path: PathBuf,
    arguments: Vec<String>,
}

impl Program {
    /// Runs it once.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Run, Failure> {
        let printed = output(Command::new(&self.path).args(&self.arguments).args(arguments))?;
        let mut numbers = printed.split_whitespace().map(str::parse::<f64>);
        let seconds = numbers.next().ok_or("a baseline printed nothing")??;
        Ok(Run { seconds, results: numbers.collect::<Result<_, _>>()? })
    }
}

impl Bench {
    /// Compiles `baselines/NAME.c` for a case. `None` if the case is not wanted or, with a
    /// notice, if this machine lacks the compiler or its vector library.
    pub fn c(&self, case: &Case, name: &str, build: Build) -> Result<Option<Program>, Failure> {
        let path = self.scratch().join(format!("{name}-{build:?}"));
        if !self.wants(case) {
            return Ok(None);
        }
        if !path.exists() {
            let empty = self.scratch().join("empty.c");
            fs::write(&empty, "int main(void) { return 0; }\n")?;
            if compile(&empty, &empty.with_extension("out"), build).is_err() {
                self.skip(case, "it needs gcc, and for vectorised C glibc's libmvec");
                return Ok(None);
            }
            let baselines = Path::new(env!("CARGO_MANIFEST_DIR")).join("baselines");
            compile(&baselines.join(name).with_extension("c"), &path, build)?;
        }
        Ok(Some(Program { path, arguments: Vec::new() }))
    }

    /// A Python one-liner for a case. `None` if the case is not wanted or, with a notice, if the
    /// module cannot be imported.
    pub fn python(&self, case: &Case, module: &str, code: &str) -> Option<Program> {
        if !self.wants(case) {
            return None;
        }
        if output(Command::new("python3").args(["-c", &format!("import {module}")])).is_err() {
            self.skip(case, &format!("it needs python3 with {module}"));
            return None;
        }
        Some(Program { path: "python3".into(), arguments: vec!["-c".into(), code.into()] })
    }

    /// Runs the `dying-experts` command, which `cargo xtask bench` builds beside this program,
    /// and returns what it prints.
    pub fn command(arguments: &[impl AsRef<OsStr>]) -> Result<String, Failure> {
        let path = std::env::current_exe()?.with_file_name("dying-experts");
        output(Command::new(path).args(arguments))
    }

    /// Writes floats for `read_doubles` of baselines/common.h, and returns the file's path.
    pub fn write_doubles(&self, name: &str, values: &[f64]) -> Result<String, Failure> {
        let path = self.scratch().join(name);
        fs::write(&path, Vec::from_iter(values.iter().flat_map(|value| value.to_ne_bytes())))?;
        Ok(path.display().to_string())
    }
}

fn compile(source: &Path, program: &Path, build: Build) -> Result<(), Failure> {
    let mut gcc = Command::new("gcc");
    gcc.args(["-O3", "-Wall", "-Wextra", "-Werror", "-o"]).args([program, source]).arg("-lm");
    if let Build::Vectorised = build {
        gcc.args(["-march=native", "-ffast-math", "-funroll-loops", "-lmvec"]);
    }
    output(&mut gcc).map(drop)
}

fn output(command: &mut Command) -> Result<String, Failure> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}
