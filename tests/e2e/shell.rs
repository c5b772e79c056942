//! The command at a terminal: the SQL shell, tables that fit, help and completions.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{fs, thread};

use crate::harness::{Ran, Scratch, available, sample};

const PROMPT: &str = "npulake> ";

/// The shell on a terminal of util-linux's `script`.
struct Terminal {
    script: Child,
    output: Receiver<Vec<u8>>,
    unread: String,
}

impl Terminal {
    fn open(scratch: &Scratch) -> Self {
        let mut script = Command::new("script")
            .args(["-qec", "stty cols 100 rows 50; exec \"$NPULAKE\" sql lake", "/dev/null"])
            .envs([("NPULAKE", env!("CARGO_BIN_EXE_npulake-under-test")), ("TERM", "xterm"), ("SHELL", "/bin/sh")])
            .env("XDG_STATE_HOME", scratch.path("state"))
            .current_dir(scratch.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdout, (sender, output)) = (script.stdout.take().unwrap(), channel());
        thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = stdout.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        let mut terminal = Self { script, output, unread: String::new() };
        terminal.press("", PROMPT);
        terminal
    }

    /// Types, and returns what is printed before `awaited`.
    #[track_caller]
    fn press(&mut self, keys: &str, awaited: &str) -> String {
        self.script.stdin.as_ref().unwrap().write_all(keys.as_bytes()).unwrap();
        loop {
            if let Some(at) = self.unread.find(awaited) {
                return self.unread.drain(..at + awaited.len()).collect();
            }
            let more = self.output.recv_timeout(Duration::from_secs(60));
            self.unread +=
                &String::from_utf8_lossy(&more.unwrap_or_else(|_| panic!("no {awaited:?} in {}", self.unread)));
        }
    }

    /// Like `press`, and waits for the next prompt.
    #[track_caller]
    fn enter(&mut self, keys: &str, awaited: &str) -> String {
        self.press(keys, awaited) + &self.press("", PROMPT)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.script.kill().and_then(|()| self.script.wait()).unwrap();
    }
}

#[test]
fn the_shell_completes_pages_cancels_and_remembers() {
    if !available(
        "util-linux's script",
        Command::new("script").arg("--version").output().is_ok_and(|it| it.status.success()),
    ) {
        return;
    }
    let scratch = sample();
    let mut shell = Terminal::open(&scratch);
    assert!(shell.enter("SELECT upper('a;\rb') -- ;\rAS x;\r", "1 row in").contains(r"A;\nB"));
    assert!(
        shell
            .enter("SEL\t readable_n\t18542180) FROM captu\t WHERE profiler_l\t >= 0;\r", "4 rows in")
            .contains("18.54 ms")
    );
    shell.enter("SELECT * FROM kernel;\r", "did you mean kernels?");
    shell.enter(".desc\t overlap_su\t\r", "Time with neither.");
    shell.enter(".tabels\r", "did you mean .tables?");
    shell.enter("SELECT * FROM range(1000000000000);\r", "The first 40 rows");

    // Once the first statement has answered, the second is running.
    shell.press("SELECT 1; SELECT sum(value % 7) FROM range(1000000000000);\r", "1 row in");
    thread::sleep(Duration::from_secs(1));
    shell.enter("\x03", "cancelled");
    shell.enter("SELECT value FROM range(100);\r", "The first 40 rows");
    shell.enter(".save all.csv\r", "Saved");
    assert_eq!(fs::read_to_string(scratch.path("all.csv")).unwrap().lines().count(), 101);
    shell.enter("SELECT 6 * 7;\r", "1 row in");
    shell.press("\x04", "");
    assert!(shell.script.wait().unwrap().success());

    assert!(Terminal::open(&scratch).enter("\x1b[A\r", "1 row in").contains(" 42 "));
}

#[test]
fn wide_tables_fit_and_keep_every_number_whole() {
    let scratch = sample();
    let print = |args: &[&str], width: usize| {
        let text = Ran::of(scratch.command(args).env("COLUMNS", width.to_string())).expect(0).stdout;
        assert!(text.lines().all(|line| line.chars().count() <= width), "{text}");
        text
    };
    let query = "SELECT * FROM kernels ORDER BY start_ns, rank_id LIMIT 1";
    for width in [40, 80, 131] {
        let text = print(&["sql", "lake", query], width);
        for number in scratch.row(query).split(',').filter(|cell| cell.parse::<i64>().is_ok()) {
            assert!(text.contains(number), "no {number} in\n{text}");
        }
    }
    print(&["analyze", "lake", "step_breakdown"], 80);
    print(&["tables", "lake"], 80);
}

#[test]
fn every_command_s_help_has_an_example() {
    let scratch = Scratch::new();
    let mut commands = vec![Vec::<String>::new()];
    let mut count = 0;
    while let Some(words) = commands.pop() {
        let help = scratch.run(words.iter().map(String::as_str).chain(["--help"])).expect(0).stdout;
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("npulake {}", words.join(" "))), "{help}");
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        let names = listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next());
        commands.extend(names.filter(|name| *name != "help").map(|name| [&words[..], &[name.into()]].concat()));
        count += 1;
    }
    assert!(count > 14);
}

#[test]
fn bash_completes_subcommands() {
    let script = Scratch::new().run(["completions", "bash"]).expect(0).stdout;
    let complete = "COMP_WORDS=(npulake export tr); COMP_CWORD=2; _npulake npulake tr export; echo ${COMPREPLY[*]}";
    assert_eq!(
        Ran::of(Command::new("bash").args(["-c", &format!("{script}\n{complete}")])).expect(0).stdout,
        "trace\n"
    );
}
