use std::process::Command;

use insta::assert_snapshot;

use crate::*;

#[test]
fn the_axioms_read_as_first_order_logic() {
    assert_snapshot!(piped(CORRIDOR, &["axioms", "-"]).out);
}

#[test]
fn conditionals_and_findall_keep_only_the_logic_they_mean() {
    let theory = "poss(a, S) :- (p(S) -> q(S)).\nposs(b, S) :- (p(S) -> q(S) ; true).\n\
                  poss(c, S) :- findall(X, r(X, S), []).\nposs(d, S) :- q(S) ; \\+ (p(S), \\+ q(S)).\n\
                  poss(e, S) :- r(_, X), r(X, S).";
    let text = with_files(&[("a.pl", theory)], &["axioms", "a.pl"]).out;
    let bodies = [
        "p(s) ∧ q(s)",
        "(p(s) ∧ q(s)) ∨ ¬p(s)",
        "findall(x, r(x, s), [])",
        "∨ (p(s) → q(s))",
        "∃x (∃y r(y, x) ∧ r(x, s))",
    ];
    for body in bodies {
        assert!(text.lines().any(|line| line.trim() == body), "{body} in {text}");
    }
}

#[test]
fn the_prolog_listing_is_the_same_theory_in_one_file() {
    assert_eq!(sitcalc(&["axioms", "--format", "prolog"]).out, project_file("domains/sokoban.pl"));
    let files =
        [("facts.pl", &*project_file(EXERCISE)), ("level.pl", ":- [facts].\ngoal(S) :- agent(loc3-3, S).")];
    let listing = with_files(&files, &["axioms", "level.pl", "--format", "prolog"]).out;
    let verify = |plan: &str| with_files(&[("whole.pl", &listing)], &["verify", "whole.pl", plan]).code;
    assert_eq!([verify("u"), verify(EXERCISE_PLAN)], [0, 1]);
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn the_page_compiles_and_text_stays_text() {
    let level = format!("100% \\input{{x}} $a_b^c$ & #~ <é中>\n{CORRIDOR}");
    let facts = "agent('\\\\end{document}%', s0).";
    let folder = scratch(&[("level.xsb", &level), ("facts.pl", facts)]);
    for (file, expected) in [("level.xsb", "100% \\input{x} $a"), ("facts.pl", "end{document}%")] {
        let page = run_in(folder.path(), &["axioms", file, "--format", "latex"], "").out;
        std::fs::write(folder.path().join("page.tex"), page).unwrap();
        let tool = |name: &str, arguments: &[&str]| {
            Command::new(name).args(arguments).current_dir(folder.path()).output().unwrap()
        };
        let compiled = tool("pdflatex", &["-halt-on-error", "-interaction=nonstopmode", "page.tex"]);
        assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stdout));
        let text = String::from_utf8(tool("pdftotext", &["page.pdf", "-"]).stdout).unwrap();
        assert!(text.contains(expected) && text.contains("Successor-state axioms"), "{text}");
    }
}

#[test]
fn a_predicate_with_a_cut_stays_prolog() {
    let theory =
        "poss(up, _). n(0, s0). n(N, do(up, S)) :- !, n(M, S), N is M + 1. n(N, do(_, S)) :- n(N, S).";
    let text = with_files(&[("t.pl", theory)], &["axioms", "t.pl"]).out;
    assert!(
        text.contains("n(N, do(up, S)) :- !, n(M, S), N is M+1.\n  n(N, do(_, S)) :- n(N, S).\n"),
        "{text}"
    );
}
