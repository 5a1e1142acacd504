//! The names that authors give to their goals.

const GOAL_NAMES: [&str; 8] =
    ["goal", "goal_state", "goal_test", "is_goal", "isGoal", "final", "final_state", "solved"];

pub fn is_goal_name(name: &str) -> bool {
    GOAL_NAMES.contains(&name)
}
