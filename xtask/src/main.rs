//! The workspace's chores. Each is a few calls of cargo and of the `dying-experts` command.

use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

const USAGE: &str = "\
usage: cargo xtask TASK [OPTIONS]

  reproduce   draw every figure into docs/figures and check its claims (--help for options)
  bench       time this project beside its baselines (--help for options)
  ci          run the tests, the lints and the quick figures
  package     package the crates into target/package";

/// A step's failure is its exit code.
type Outcome = Result<(), u8>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        ["reproduce", ref options @ ..] => reproduce(options),
        ["bench", ref options @ ..] => bench(options),
        ["ci"] => run(Command::new("bash").arg(root().join(".ci/run"))),
        ["package", ref options @ ..] => package(options),
        ["--help" | "-h" | "help"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => {
            eprintln!("{USAGE}");
            Err(2)
        }
    };
    outcome.map_or_else(ExitCode::from, |()| ExitCode::SUCCESS)
}

fn reproduce(options: &[&str]) -> Outcome {
    run(cargo("run --release --package dying-experts -- reproduce").args(options))
}

fn bench(options: &[&str]) -> Outcome {
    run(&mut cargo("build --release --package dying-experts"))?;
    run(cargo("run --release --package benches --").args(options))
}

fn package(options: &[&str]) -> Outcome {
    // Cargo caches what it unpacks by name and version, so an old folder would verify old code.
    let _ = fs::remove_dir_all(root().join("target/package"));
    run(cargo("package --workspace --exclude xtask --exclude benches --target-dir target")
        .args(options))
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the workspace")
}

fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args(arguments.split(' ')).current_dir(root());
    command
}

fn run(command: &mut Command) -> Outcome {
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(status.code().and_then(|code| code.try_into().ok()).unwrap_or(1)),
        Err(error) => {
            eprintln!("error: {command:?}: {error}");
            Err(1)
        }
    }
}
