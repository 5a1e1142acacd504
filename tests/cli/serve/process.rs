//! What Linux tells of a process.

use std::fs;
use std::time::{Duration, Instant};

use super::http::GIVE_UP;

#[derive(Clone, Copy, Debug)]
pub struct Process(pub u32);

impl Process {
    /// With those that have ended and are not yet reaped.
    pub fn children(self) -> Vec<Self> {
        let ids = fs::read_dir("/proc").unwrap().filter_map(|it| it.ok()?.file_name().to_str()?.parse().ok());
        ids.map(Self).filter(|it| it.status("PPid") == Some(self.0.to_string())).collect()
    }

    pub fn has_ended(self) -> bool {
        self.status("State").is_none_or(|state| state == "Z")
    }

    /// A worker starts its second thread once it has its request.
    pub fn is_at_work(self) -> bool {
        self.status("Threads").is_some_and(|threads| threads != "1")
    }

    /// Its niceness and its policy, which are the 19th and the 41st field of `stat`.
    pub fn scheduling(self) -> [String; 2] {
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.0)).unwrap();
        [18, 40].map(|field| stat.split(' ').nth(field).unwrap().to_owned())
    }

    pub fn resident_kilobytes(self) -> usize {
        self.status("VmRSS").unwrap().parse().unwrap()
    }

    /// What each is open on.
    pub fn descriptors(self) -> Vec<String> {
        let entries = fs::read_dir(format!("/proc/{}/fd", self.0)).unwrap();
        entries.filter_map(|it| Some(fs::read_link(it.ok()?.path()).ok()?.to_str()?.to_owned())).collect()
    }

    /// Each address and port in hexadecimal, as the kernel lists them.
    pub fn listens_on(self) -> Vec<String> {
        const LISTENING: &str = "0A";
        let tables =
            ["tcp", "tcp6"].map(|name| fs::read_to_string(format!("/proc/net/{name}")).unwrap_or_default());
        let (rows, descriptors) = (tables.iter().flat_map(|table| table.lines()), self.descriptors());
        rows.map(|row| row.split_whitespace().collect::<Vec<&str>>())
            .filter(|row| row[3] == LISTENING && descriptors.contains(&format!("socket:[{}]", row[9])))
            .map(|row| row[1].to_owned())
            .collect()
    }

    pub fn signal(self, name: &str) {
        let kill = format!("kill -{name} {}", self.0);
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    fn status(self, key: &str) -> Option<String> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0)).ok()?;
        let value = status.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(':'))?;
        Some(value.split_whitespace().next()?.to_owned())
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < GIVE_UP, "waited in vain until {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}
