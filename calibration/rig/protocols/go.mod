module routersim/rig/protocols

go 1.26
