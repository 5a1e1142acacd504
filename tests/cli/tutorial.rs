//! The tutorials, done as they say.

use crate::*;

#[test]
fn the_tutorial_in_logic_shows_what_really_happens() {
    follow("docs/tutorial.md", "domains/logic/starter.fol", "mine.fol");
}

#[test]
fn the_tutorial_in_prolog_shows_what_really_happens() {
    follow("docs/tutorial-prolog.md", "domains/starter.pl", "mine.pl");
}

/// A `text` or `prolog` block fills the gap that it names, a `diff` block is applied to it, and a `console` block is what a command prints.
fn follow(tutorial: &str, starter: &str, copy: &str) {
    let (tutorial, mut theory) = (project_file(tutorial), project_file(starter));
    let mut latest = String::new();
    for block in tutorial.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("text" | "prolog", clauses) => {
                let (gap, clauses) = clauses.split_once('\n').unwrap();
                let start = theory.find(gap).unwrap();
                theory.replace_range(start..=start + theory[start..].find('\n').unwrap(), clauses);
            }
            ("diff", lines) => {
                let side = |sign: char| {
                    lines
                        .lines()
                        .filter_map(|line| Some(line.strip_prefix(sign)?.to_owned() + "\n"))
                        .collect::<String>()
                };
                theory = edited(&theory, &side('-'), &side('+'));
            }
            ("console", session) => {
                let (command, expected) =
                    session.strip_prefix("$ sitcalc ").unwrap().split_once('\n').unwrap();
                let pieces = command.split('\'').zip([false, true].into_iter().cycle());
                let words =
                    pieces.flat_map(
                        |(piece, is_quoted)| {
                            if is_quoted { vec![piece] } else { piece.split_whitespace().collect() }
                        },
                    );
                let run = with_files(&[(copy, &theory)], &words.collect::<Vec<_>>());
                latest = run.out + &run.err;
                assert_eq!(latest, expected, "{command}");
            }
            _ => {}
        }
    }
    assert!(
        !theory.contains("GAP") && latest.contains("It is proved to behave as the reference does"),
        "{latest}"
    );
}
