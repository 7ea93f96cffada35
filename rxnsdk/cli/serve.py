"""`rxnsdk serve`: start vLLM with a tuned adapter."""

import argparse
import os
import shlex
import sys
from typing import Any


def add_commands(commands: Any) -> None:
    parser = commands.add_parser(
        "serve",
        help="serve a tuned model with vLLM",
        description="Start vLLM with an adapter and its base model.",
    )
    add = parser.add_argument
    add("adapter", metavar="DIR", help="a folder that `rxnsdk tune` wrote")
    add("--base-model", metavar="MODEL", help="where the base model is, if it has moved")
    add("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    add("--port", type=int, default=8000, help="(default: %(default)s)")
    add("--gpus", type=int, default=1, help="GPUs to spread the model over (default: 1)")
    add("--vllm-options", default="", metavar="'...'", help="passed on, as --vllm-options='--x 1'")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--print", action="store_true", help="show the vLLM command, and start nothing")
    instead("--merge", metavar="OUT", help="write one merged model, for llama.cpp or Ollama")
    parser.set_defaults(run=_run)


def _run(args: argparse.Namespace) -> int:
    from rxnsdk.prediction.generative import serving

    served = serving.ServedAdapter.find(args.adapter, base_model=args.base_model)
    name = served.card.served_name
    if args.merge:
        served.merge(args.merge)
        print(f"Wrote {args.merge}. Serve it under the name {name}.", file=sys.stderr)
        return 0
    command = served.vllm_command(
        host=args.host, port=args.port, gpus=args.gpus, options=args.vllm_options
    )
    hint = f"Reach it with --llm {name} --base-url http://{args.host}:{args.port}/v1"
    if args.print:
        print(shlex.join(command))
        print(hint, file=sys.stderr)
        return 0
    program = serving.find_vllm()
    print(hint, file=sys.stderr, flush=True)
    # vLLM takes over this process, so that signals reach it. It reports usage unless told not to.
    return os.execve(program, command, {"VLLM_NO_USAGE_STATS": "1", **os.environ})
