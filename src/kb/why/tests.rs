use super::*;
use crate::sokoban::facts::AXIOMS;
use crate::syntax::prolog::{Loader, read_question};
use crate::theory::Theory;

const THEORIES: [(&[&str], &[&str]); 4] = [
    (
        &[AXIOMS, include_str!("../../../domains/exercise.pl")],
        &[
            "agent(loc2-2, S)",
            "crate(C, loc2-2, S)",
            "crate(C, X, S), \\+ target(C, X)",
            "poss(push(_, D), S)",
        ],
    ),
    (&[include_str!("../../../domains/exercise-keys.pl")], &["poss(A, S), poss(A, do(A, S))"]),
    (&[include_str!("../../../domains/jugs.pl")], &["holds(J, 3, S)", "holds(large, L, S), L > 2"]),
    (
        &[include_str!("../../../domains/towers.pl")],
        &["on(2, P, S), \\+ on(1, P, S)", "poss(shift(3, _), S)"],
    ),
];

/// Whether these lines say that all is well, having checked that each line agrees with those under it.
fn verdict(lines: &[Why]) -> bool {
    let mut all_hold = true;
    for Why { point, because, .. } in lines {
        let supported = verdict(because);
        match point {
            Point::Condition { text, holds, .. } => {
                let expected = *holds != text.starts_with("\\+");
                let is_conclusive = because.iter().any(|line| !matches!(line.point, Point::More));
                assert!(!is_conclusive || supported == expected, "{text}: {because:#?}");
                all_hold &= holds;
            }
            Point::Attempt => {
                assert!(!supported, "{because:#?}");
                all_hold = false;
            }
            Point::More => {}
        }
    }
    all_hold
}

fn is_explained(line: &Why) -> bool {
    !matches!(line.point, Point::Condition { reason: Reason::Omitted, .. })
}

#[test]
fn explanations_agree_with_the_answers_along_random_walks() {
    let (mut random, mut verdicts) = (fastrand::Rng::with_seed(7), [0, 0]);
    for (texts, goals) in THEORIES {
        let mut theory = Theory::default();
        for text in texts {
            Loader::new(&mut theory).load("test.pl", text, None).unwrap();
        }
        let goals = goals.iter().chain(&["goal(S)", "\\+ goal(S)", "poss(A, S)"]);
        let questions: Vec<_> =
            goals.map(|goal| (goal, read_question(&mut theory, "goal", goal).unwrap())).collect();
        let mut reasoner = Reasoner::new(theory);
        let start = reasoner.initial_state().unwrap();
        let mut state = start.clone();
        for step in 0..40 {
            for (goal, question) in &questions {
                let now = question.variables.iter().position(|name| &**name == "S").unwrap();
                let inputs = [(now, state.situation())];
                let answers = reasoner.answers(question, &inputs, &[&state]).unwrap();
                let Explanation { reasons, .. } =
                    reasoner.why(question, &inputs, &answers, &start, state.situation());
                assert_eq!(reasons.len(), answers.len().max(1));
                for lines in &reasons {
                    assert!(
                        matches!(lines[0].point, Point::Condition { .. } | Point::Attempt),
                        "{goal}, step {step}"
                    );
                    assert!(is_explained(&lines[0]), "{goal}, step {step}: {lines:#?}");
                    assert_eq!(verdict(lines), !answers.is_empty(), "{goal}, step {step}: {lines:#?}");
                }
                verdicts[usize::from(answers.is_empty())] += 1;
            }
            let action = random.choice(reasoner.possible_actions(&state).unwrap()).unwrap();
            reasoner.progress(&mut state, action).unwrap();
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}
