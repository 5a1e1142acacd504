% A store of six cells, with two crates.

connected(door, aisle, east).
connected(aisle, bay, east).
connected(yard, ramp, east).
connected(ramp, dock, east).
connected(yard, door, north).
connected(ramp, aisle, north).
connected(dock, bay, north).

agent(door, s0).
crate(flour, aisle, s0).
crate(sugar, ramp, s0).

target(flour, bay).
target(sugar, dock).
