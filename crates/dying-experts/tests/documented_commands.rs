//! Runs every `$ dying-experts ...` command that the manual shows in a `console` block.
//!
//! A page's commands run in order, through `sh`, in a folder with a copy of `examples/`. Each must
//! succeed, or exit with 2 if it is shown with an error. Each line shown below it must be in its
//! output, apart from lines that hold an ellipsis.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, iter};

struct Shown {
    command: String,
    output: Vec<String>,
}

fn shown_commands(page: &str) -> Vec<Shown> {
    let mut shown: Vec<Shown> = Vec::new();
    for block in page.replace("\\\n", " ").split("```console").skip(1) {
        for entry in block.split("```").next().unwrap().split("\n$ ") {
            let mut lines = entry.lines().map(str::to_owned);
            if let Some(command) = lines.next().filter(|line| line.starts_with("dying-experts ")) {
                shown.push(Shown { command, output: lines.collect() });
            }
        }
    }
    shown
}

/// Whether the words agree, allowing for last digits that depend on the instruction set.
fn is_alike(shown: &str, printed: &str) -> bool {
    let number = |word: &str| word.trim_end_matches([',', ';']).parse::<f64>().ok();
    let (shown, printed) = (shown.split_whitespace(), printed.split_whitespace());
    shown.clone().count() == printed.clone().count()
        && shown.zip(printed).all(|(a, b)| {
            a == b || number(a).zip(number(b)).is_some_and(|(a, b)| (a - b).abs() <= 1e-9 * b.abs())
        })
}

fn check_page(page: &Path, examples: &Path) -> usize {
    let folder = tempfile::tempdir().unwrap();
    assert!(
        Command::new("cp").arg("-R").args([examples, folder.path()]).status().unwrap().success()
    );
    let binaries = Path::new(env!("CARGO_BIN_EXE_dying-experts")).parent().unwrap().to_owned();
    let inherited = env::var_os("PATH").unwrap();
    let path = env::join_paths(iter::once(binaries).chain(env::split_paths(&inherited))).unwrap();

    let commands = shown_commands(&fs::read_to_string(page).unwrap());
    for Shown { command, output } in &commands {
        let mut shell = Command::new("sh");
        let ran =
            shell.args(["-c", command]).env("PATH", &path).current_dir(&folder).output().unwrap();
        let printed = String::from_utf8([ran.stderr, ran.stdout].concat()).unwrap();
        let context = format!("{}\n$ {command}\n{printed}", page.display());
        let status = if output.iter().any(|line| line.starts_with("error:")) { 2 } else { 0 };
        assert_eq!(ran.status.code(), Some(status), "{context}");
        for line in output.iter().filter(|line| !line.trim().is_empty()) {
            let is_elided = line.contains('…') || line.contains("...");
            let is_printed = printed.lines().any(|printed| is_alike(line, printed));
            assert!(is_elided || is_printed, "{context}\ndoes not print the line shown:\n{line}");
        }
    }
    commands.len()
}

#[test]
fn the_manual_shows_what_the_command_does() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = [root.clone(), root.join("docs")]
        .into_iter()
        .flat_map(|folder| fs::read_dir(folder).unwrap());
    let pages = files.map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> =
        pages.filter(|path| path.extension().is_some_and(|end| end == "md")).collect();
    let commands: usize = pages.iter().map(|page| check_page(page, &root.join("examples"))).sum();
    assert!(commands > 0, "no page shows a command");
}
