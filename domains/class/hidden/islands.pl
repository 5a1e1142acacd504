% Three ports in a row, with a car at each end.

route(mainland, skerry).
route(skerry, mainland).
route(skerry, holm).
route(holm, skerry).

ferry(skerry, s0).
waiting(van, mainland, s0).
waiting(truck, holm, s0).

goal(S) :- waiting(van, holm, S), waiting(truck, mainland, S).
