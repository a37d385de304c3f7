# The device setting, from the shell. $DYMEM_CUDA_MODULE is the shim.

load ../cli/helpers

TINY=(train="$ROOT/share/demo/test.xml" model=holo hops=1 dim=4 epochs=1 lr=0.05)
# Long enough for a GPU, if it did not stop as soon as it learned nothing.
LONG=(train="$ROOT/share/demo/test.xml" model=nbow dim=16 epochs=1000000 patience=1 lr=0)

@test "a run on the GPU scores as on the CPU, says where it ran, and repeats exactly" {
    dymem train "${TINY[@]}" device=cpu --json >cpu.json
    dymem train "${TINY[@]}" device=cuda name=first --json >first.json
    DYMEM_SHIM_REVERSED=1 dymem train "${TINY[@]}" device=cuda checkpoint=0.001 --json >second.json
    run -0 jq -s . cpu.json first.json second.json
    holds '.[0].dev.confusion == .[1].dev.confusion and (.[0].dev.loss - .[1].dev.loss | fabs) < 1e-4'
    holds '.[1].dev == .[2].dev and [.[].machine.gpu] == [null, "CPU shim", "CPU shim"]'
    run -0 dymem explain first 'The [soup] was cold' --json
    holds '.[0].attention[0] | length == 4'
}

@test "a run stopped on the GPU goes on there exactly, or on the CPU" {
    dymem train "${TINY[@]}" device=cuda --json >whole.json
    "$DYMEM" train "${TINY[@]}" device=cuda name=here speed=0.01 checkpoint=0 &
    eventually test -e workspace/runs/here/checkpoint.safetensors
    dymem stop here
    wait
    cp -r workspace/runs/{here,there}
    dymem resume here speed=0 --json >here.json
    DYMEM_CUDA_MODULE=none dymem resume there speed=0 device=cpu --json >there.json
    run -0 jq -s . whole.json here.json there.json
    holds '.[0].dev == .[1].dev and (.[0].dev.loss - .[2].dev.loss | fabs) < 1e-4'
    holds '[.[].machine.gpu] == ["CPU shim", "CPU shim", null]'
}

@test "predict and eval answer alike on either device, with words that only the vectors know" {
    printf 'food 1 0 0 1\nsublime 3 -2 1 0\nghastly -3 2 0 1\n' >vectors.txt
    printf 'text,aspect,label\nsublime food,food,positive\nthe ghastly sublime,sublime,negative\n' >new.csv
    dymem train "${TINY[@]}" vectors=vectors.txt device=cpu name=run
    for device in cpu cuda; do
        dymem predict run new.csv device=$device format=jsonl | jq '.probabilities[]' | jq -s . >$device.json
        dymem eval run new.csv device=$device --json | jq '[.loss]' >>$device.json
    done
    run -0 jq -s '[.[0] + .[1], .[2] + .[3]] | transpose' cpu.json cuda.json
    holds 'length == 7 and all(.[0] - .[1] | fabs < 1e-4)'
    DYMEM_SHIM_FAULT=1 refuses 1 "the GPU failed" eval run new.csv device=cuda
    DYMEM_SHIM_FAULT=1 refuses 1 "the GPU failed" predict run new.csv device=cuda output=out.csv
}

@test "auto takes the GPU only for a long run, and only if it works" {
    run -0 --separate-stderr dymem train "${LONG[@]}" --json
    holds '.machine.kernel == "cuda"'
    for change in "epochs=5" "DYMEM_SHIM_FAULT=1" "DYMEM_SHIM_BYTES=1000" "DYMEM_CUDA_MODULE=none"; do
        [[ $change == DYMEM* ]] && settings=("${LONG[@]}") || settings=("${LONG[@]/epochs=*/$change}")
        run -0 --separate-stderr env "$change" "$DYMEM" train "${settings[@]}" --json
        holds '.machine.kernel != "cuda"'
    done
}

@test "with no GPU, device=cuda and doctor give the reason" {
    run -0 dymem doctor --json
    holds '.gpu == "CPU shim"'
    export DYMEM_CUDA_MODULE=none
    refuses 1 "no GPU to use: this build has no CUDA module" train "${TINY[@]}" device=cuda
    run -0 dymem doctor --json
    holds '.gpu | startswith("none: this build has no")'
    echo damaged >none
    refuses 1 "no GPU to use: $PWD/none" train "${TINY[@]}" device=cuda
}

@test "running out of GPU memory fails that run alone" {
    cat >two.lua <<LUA
local function train(dim)
    return dymem.train{train = "$ROOT/share/demo/test.xml", model = "nbow", epochs = 1, device = "cuda", dim = dim}
end
print(select(2, pcall(train, 4096)))
print(select(2, pcall(train, 1024)))
print(train(4).epochs)
LUA
    DYMEM_SHIM_BYTES=2000000 run -0 --separate-stderr dymem run two.lua
    [[ ${lines[0]} == *"no room for "*" on the GPU (out of memory)"* ]]
    [[ ${lines[1]} == *"no room for "*" on the GPU (out of memory)"* && ${lines[2]} == 1 ]]
}

@test "after a kernel's fault, later runs give that reason, and auto takes the CPU" {
    cat >three.lua <<LUA
local function train(device)
    return dymem.train{train = "$ROOT/share/demo/test.xml", model = "nbow", dim = 16, epochs = 1000000,
        patience = 1, lr = 0, device = device}
end
print(select(2, pcall(train, "cuda")))
print(select(2, pcall(train, "cuda")))
print(train("auto").machine.gpu)
LUA
    DYMEM_SHIM_FAULT=1 run -0 --separate-stderr dymem run three.lua
    [[ ${lines[0]} == *"the GPU failed: unspecified launch failure"* ]]
    [[ ${lines[1]} == *"the GPU failed: unspecified launch failure"* && ${lines[2]} == nil ]]
}

@test "a kernel's fault ends the run, and says so" {
    DYMEM_SHIM_FAULT=1 refuses 1 "the GPU failed: unspecified launch failure" train "${TINY[@]}" device=cuda
}

@test "a sweep's trials share the GPU and outlast its fault, and the winner answers on the CPU" {
    DYMEM_SHIM_FAULT=1 refuses 1 "the GPU failed" sweep "${TINY[@]}" hops=1,2 device=cuda finalists=1 final_seeds=1
    run -0 --separate-stderr dymem resume sweep-1 --json
    [[ $stderr == *"16 at a time on the GPU"* ]]
    holds '[.trials[].state] == ["finished", "finished"]'
    run -0 dymem show "$(jq -r .best.run <<<"$output")" --json
    holds '.machine.gpu == "CPU shim"'
    DYMEM_CUDA_MODULE=none dymem explain "$(jq -r .run <<<"$output")" 'The [soup] was cold'
}

@test "the adversary moves own and borrowed words on the GPU as on the CPU" {
    printf 'the 1 0 0 1\nwas 0 1 1 0\nservice 3 -2 1 0\nand -3 2 0 1\n' >vectors.txt
    printf '%s\n' text,term,label "the service was slow,service,no" "the soup was hot and good,soup,yes" >few.csv
    local common=(train=few.csv dev=few.csv vectors=vectors.txt own_words=2 hidden=4 epochs=4 lr=0.05 scale=1)
    dymem train "${common[@]}" adversary=0.5 device=cpu --json >cpu.json
    dymem train "${common[@]}" adversary=0.5 device=cuda --json >gpu.json
    dymem train "${common[@]}" adversary=0.001 device=cpu --json >weak.json
    run -0 jq -s 'map(.dev.loss)' cpu.json gpu.json weak.json
    holds '(.[0] - .[1] | fabs) < 1e-4 and (.[0] - .[2] | fabs) > 1e-3'
}
