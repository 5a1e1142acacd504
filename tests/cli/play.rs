use std::process::Command;
use std::time::Duration;

use crate::*;

/// A terminal of its own, with a shell command running in it.
struct Terminal(tempfile::TempDir);

impl Terminal {
    fn tmux(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("tmux");
        command.arg("-S").arg(self.0.path().join("socket")).args(arguments).current_dir(self.0.path());
        String::from_utf8_lossy(&command.output().unwrap().stdout).into_owned()
    }

    /// Types the keys, and waits for the text to show.
    fn expect(&self, keys: &[&str], text: &str) -> String {
        keys.iter().for_each(|key| _ = self.tmux(&["send-keys", key]));
        let look = |_| {
            std::thread::sleep(Duration::from_millis(50));
            self.tmux(&["capture-pane", "-p"])
        };
        (0..600)
            .map(look)
            .find(|screen| screen.contains(text))
            .unwrap_or_else(|| panic!("no {text:?} in\n{}", look(0)))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_level_is_played_with_warnings_undo_and_hints() {
    let terminal =
        Terminal(scratch(&[("level", &format!("######\n#    #\n#@$. #\n######\n\nNext\n{CORRIDOR}"))]));
    let command = format!("'{}' play level; echo exit $?; sleep 60", env!("CARGO_BIN_EXE_sitcalc"));
    terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "30", &command]);
    terminal.expect(&[], "# @ $ .   #");
    terminal.expect(&["Down"], "move(loc1-1,loc1-0) is not possible: connected(loc1-1, loc1-0, _) is false");
    terminal.expect(&["Right", "Right"], "Deadlock: crate c1 at loc4-1 is on a dead square");
    assert!(!terminal.expect(&["u"], "Solved!").contains("Deadlock"));
    terminal.expect(&["r", "Up", "h"], "Hint: move down. That plan takes 2 actions from here.");
    terminal.expect(&["Down", "Right", "n"], "Level 2: Next");
    terminal.expect(&["q"], "Level 1, solved: udR\nexit 0");
}

#[test]
fn play_needs_a_terminal() {
    let run = sitcalc(&["play", EXERCISE]);
    assert_eq!((run.code, run.err.contains("needs a terminal")), (2, true));
}

#[test]
fn what_can_only_be_played_is_told_so() {
    let run = sitcalc(&["solve", "gomoku"]);
    assert!(
        run.code == 2 && run.err.contains("the built-in gomoku is only for `sitcalc play`"),
        "{}",
        run.err
    );
}

#[test]
#[ignore = "needs tmux"]
fn the_terminal_is_restored_and_the_steps_are_printed_after_any_signal() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129), ("QUIT", 131)] {
        let terminal = Terminal(scratch(&[("level", CORRIDOR)]));
        let play = format!("sh -c 'echo $$ > pid; exec \"{}\" play level'", env!("CARGO_BIN_EXE_sitcalc"));
        let command = format!("trap : INT; {play}; echo exit $?; stty -a; sleep 60");
        terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "30", &command]);
        terminal.expect(&[], "0 actions");
        terminal.expect(&["Right"], "1 action");
        terminal
            .tmux(&["run-shell", &format!("kill -{signal} $(cat '{}/pid')", terminal.0.path().display())]);
        let screen = terminal.expect(&[], " icanon");
        assert!(
            screen.contains("Level 1, unfinished: R") && screen.contains(&format!("exit {code}")),
            "{screen}"
        );
        assert_eq!(terminal.tmux(&["display", "-p", "#{alternate_on}#{cursor_flag}"]), "01\n");
    }
}

#[test]
#[ignore = "needs tmux"]
fn sok_output_cannot_act_on_a_terminal() {
    let terminal = Terminal(scratch(&[("level", &format!("a\x1b[2Jb\n{CORRIDOR}"))]));
    let command = format!("'{}' solve level --format sok; sleep 60", env!("CARGO_BIN_EXE_sitcalc"));
    terminal.tmux(&["new-session", "-d", &command]);
    assert!(terminal.expect(&[], "Solution 2/2").contains("[2Jb"));
}

#[test]
#[ignore = "needs tmux"]
fn play_ends_when_its_terminal_is_gone() {
    for prelude in ["", "trap '' HUP; "] {
        let terminal = Terminal(scratch(&[("exercise.md", &project_file("domains/logic/exercise.md"))]));
        let play =
            format!("sh -c 'echo $$ > pid; exec \"{}\" play exercise.md'", env!("CARGO_BIN_EXE_sitcalc"));
        terminal.tmux(&["new-session", "-d", "-x", "120", "-y", "30", &format!("{prelude}{play}; sleep 5")]);
        terminal.expect(&["Up"], "1 action");
        let pid = std::fs::read_to_string(terminal.0.path().join("pid")).unwrap();
        terminal.tmux(&["kill-server"]);
        let has_ended = (0..200).any(|_| {
            std::thread::sleep(Duration::from_millis(50));
            // A process that has ended has no command line, even before its parent has noticed.
            std::fs::read(format!("/proc/{}/cmdline", pid.trim())).unwrap_or_default().is_empty()
        });
        if !has_ended {
            _ = Command::new("kill").args(["-KILL", pid.trim()]).output();
        }
        assert!(has_ended, "{prelude}");
    }
}
