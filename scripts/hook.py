"""Runs as sitecustomize at the start of every Python in a job.

It notes in the job's trace each file of the project that is imported, read or written. Where such a file is held, it
serves the copy from the start of the sweep under the file's own path, so that __file__ and all writes stay as they were.
It also notes what the program gives wandb.log, and leads a debugger to the terminal.

It lies in the folder of a hold, which sweep/internal/code describes. It must load on Python 3.8, and quickly.
"""

from __future__ import annotations

import builtins
import io
import os
import stat
import sys
from importlib import machinery

TYPE_CHECKING = False  # typing itself takes long to import
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from types import CodeType, ModuleType
    from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
FILES = os.path.normpath(os.path.join(HERE, "..", "..", "files"))
RUN_FOLDER = os.path.normpath(os.path.join(HERE, "..", "..", "..", "..")) + "/"
STANDARD_LIBRARY = os.path.dirname(os.__file__) + "/"
NOT_CODE = ("/site-packages/", "/dist-packages/", "/__pycache__/", "/.git/", ".egg-info/", ".dist-info/")
COPY_TIME = 10**18  # in nanoseconds, of a copy in the job's folder that is untouched
DATA_BYTES = 1_000_000
STAND_IN = ".written-by-job"
WRITING = os.O_WRONLY | os.O_RDWR

real_open, real_stat, real_listdir, real_scandir = io.open, os.stat, os.listdir, os.scandir
real_get_code, real_get_data = machinery.SourceFileLoader.get_code, machinery.SourceFileLoader.get_data


def original_of(name: object) -> str | None:
    """Where a path from the job's folder would lead from the folder that it has copies of."""
    copies = os.environ.get("SWEEP_COPIES")
    if not copies or not isinstance(name, (str, os.PathLike)):
        return None
    text = os.fsdecode(name)
    if not (text.startswith(os.path.dirname(copies) + "/") if os.path.isabs(text) else os.getcwd().startswith(copies)):
        return None
    return os.path.normpath(os.path.join(os.environ["SWEEP_COPIED_FROM"] or "/", os.path.relpath(text or ".", copies)))


def uncopied(name: Any) -> str | None:
    """The original of what the job's folder cannot have a copy of: a path that leads out of it, or into a folder of data."""
    original = original_of(name)
    if original is None or not (os.access(original, os.F_OK) or original in project.held):
        return None
    first = os.path.relpath(original, os.environ["SWEEP_COPIED_FROM"] or "/").split("/")[0]
    if first != ".." and first not in os.environ.get("SWEEP_DATA", "").split("/"):
        return None
    try:
        return None if real_listdir(name) else original
    except OSError as error:
        return original if isinstance(error, FileNotFoundError) else None


def make_parent(name: object) -> None:
    """A program may write into a folder that the project has, and that had nothing to copy."""
    if isinstance(name, (str, os.PathLike)) and "SWEEP_COPIES" in os.environ:
        parent = os.path.dirname(os.fsdecode(name).rstrip("/"))
        if parent and not os.access(parent, os.F_OK) and os.access(original_of(parent) or "", os.F_OK):
            os.makedirs(parent, exist_ok=True)


class Project:
    """The user's files, as the hold lists them."""

    def __init__(self) -> None:
        with real_open(os.path.join(HERE, "index"), "rb") as file:
            fields = os.fsdecode(file.read()).split("\0")
        pairs = list(zip(fields[::2], fields[1::2]))
        self.roots = tuple(path + "/" for path, kind in pairs if kind == "root")
        self.shallow = {path for path, kind in pairs if kind == "shallow"}
        self.held = {path: digest for path, digest in pairs if digest not in ("root", "shallow")}
        self.environments = tuple(p + "/" for p in {sys.prefix, sys.base_prefix} if (p + "/").startswith(self.roots) and p + "/" not in self.roots)
        self.real_folders: dict[str, str] = {}

    def find(self, name: object, imported: bool = False) -> str | None:
        """The path by which a file is part of the project, if it is."""
        if not isinstance(name, (str, bytes, os.PathLike)):
            return None
        path = os.path.abspath(os.fsdecode(name))
        if path in self.held:
            return path
        if path.startswith(STANDARD_LIBRARY) or any(part in path for part in NOT_CODE):
            return None
        copies = os.environ.get("SWEEP_COPIES")
        if copies and path.startswith(copies + "/"):
            return self.find_copied(path, os.environ["SWEEP_COPIED_FROM"] + path[len(copies) :])
        if self.has(path):
            return path
        folder, base = os.path.split(path)
        if folder not in self.real_folders:
            self.real_folders[folder] = os.path.realpath(folder)
        real = os.path.join(self.real_folders[folder], base)
        if self.has(real):
            return real
        return path if imported and not real.startswith(RUN_FOLDER) else None

    def has(self, path: str) -> bool:
        if path.startswith(self.environments) or path.startswith(RUN_FOLDER) and self.is_result(path):
            return False
        folder, base = os.path.split(path)
        return path.startswith(self.roots) or folder in self.shallow and not base.startswith(".")

    @staticmethod
    def is_result(path: str) -> bool:
        # The run folder may be the project itself.
        return path[len(RUN_FOLDER) :].startswith(("state/", "jobs/", "episodes/", "evals/", "checkpoints/"))

    def find_copied(self, path: str, original: str) -> str | None:
        """In the job's folder or a mirror: an untouched copy, or what a link leads to or stands for."""
        try:
            if real_stat(path).st_mtime_ns == COPY_TIME:
                return path
        except OSError:
            return original if os.path.islink(path) and os.readlink(path).endswith(STAND_IN) else None
        return original if os.path.realpath(path) == os.path.realpath(original) else None

    def copy_of(self, path: str) -> str:
        return os.path.join(FILES, self.held[path])

    def mark(self, path: str) -> str:
        """The file that says that jobs write a held one, which is then no longer served."""
        return os.path.join(HERE, "written", self.held[path] + "-" + os.path.basename(path))

    def is_edited(self, path: str) -> bool:
        if path not in self.held:
            return False
        try:
            with real_open(self.copy_of(path), "rb") as then, real_open(path, "rb") as now:
                held = then.read()
                if now.read(len(held) + 1) == held:
                    return False
        except OSError:
            pass
        return not os.access(self.mark(path), os.F_OK)

    def source_of(self, name: Any) -> Any:
        """What to read in place of a file."""
        name = uncopied(name) or name
        path = self.find(name)
        if path is None:
            return name
        if self.is_edited(path):
            trace.read(path)
            return self.copy_of(path)
        is_stand_in = "SWEEP_COPIES" in os.environ and not os.access(name, os.F_OK)
        return path if is_stand_in else name


def digest_of(path: str) -> str:
    """As sweep would compute it, which might come too late, when the file has been edited."""
    try:
        from hashlib import sha256

        with real_open(path, "rb") as file:
            return sha256(file.read()).hexdigest()[:32]
    except (ImportError, OSError):
        return ""


class Trace:
    """Tells sweep of each file once. A process that is forked for another job tells that job of them all."""

    def __init__(self) -> None:
        self.path = os.environ.get("SWEEP_TRACE", "")
        self.notes: dict[tuple[str, str], str] = {}
        self.send("hook\0")

    def send(self, text: str) -> None:
        try:
            file = os.open(self.path, os.O_WRONLY | os.O_APPEND)
        except OSError:
            return  # the job has ended
        try:
            os.write(file, os.fsencode(text))
        finally:
            os.close(file)

    def redirect(self, path: str) -> None:
        self.path = path
        self.send("hook\0" + "".join(self.notes.values()))

    def add(self, kind: str, path: str, time: int = 0, size: int = 0, digest: str = "") -> None:
        self.notes[kind, path] = f"{kind} {time} {size} {digest} {path}\0"
        self.send(self.notes[kind, path])

    def read(self, path: str) -> None:
        if ("r", path) in self.notes:
            return
        if path in project.held:
            self.add("r", path)
            return
        try:
            about = real_stat(path)
        except OSError:
            return
        if stat.S_ISREG(about.st_mode):
            self.notes["r", path] = ""  # since hashing opens it too
            self.add("r", path, about.st_mtime_ns, about.st_size, digest_of(path) if about.st_size <= DATA_BYTES else "")

    def wrote(self, name: object) -> None:
        path = project.find(name)
        if path is None or ("w", path) in self.notes:
            return
        copies = os.environ.get("SWEEP_COPIES")
        if copies and isinstance(name, str) and os.path.abspath(name).startswith(copies + "/") and not os.access(name, os.F_OK):
            return  # a stand-in, so the write goes to a new file of the job's
        self.add("w", path)
        if path in project.held:
            try:
                os.makedirs(os.path.dirname(project.mark(path)), exist_ok=True)
                os.close(os.open(project.mark(path), os.O_WRONLY | os.O_CREAT, 0o666))
            except OSError:
                pass


def on_open(name: object, _mode: object, flags: int) -> None:
    if flags & WRITING:
        if name != trace.path:
            make_parent(name)
            trace.wrote(name)
    elif path := project.find(name):
        trace.read(path)


def on_compiled(name: object) -> None:
    """An extension module or a shared library is loaded from C, so no copy can stand in for it."""
    if path := project.find(name):
        if path in project.held:
            trace.add("d", path)
        trace.read(path)


def on_run_file(name: str) -> None:
    """Python opens its script from C, so an edited one is run from here."""
    path = project.find(os.path.realpath(name), imported=True)
    if path is None:
        return
    trace.read(path)
    if project.is_edited(path):
        main = sys.modules["__main__"]
        main.__file__, main.__loader__ = name, machinery.SourceFileLoader("__main__", name)
        with real_open(project.copy_of(path), "rb") as file:
            code = compile(file.read(), name, "exec", dont_inherit=True)
        exec(code, vars(main))  # noqa: S102
        sys.exit()


def on_putenv(key: bytes, value: bytes) -> None:
    if key == b"SWEEP_TRACE":
        trace.redirect(os.fsdecode(value))


terminal: list[Any] = []  # once it is opened


def on_debugger() -> None:
    """Under sweep debug, gives pdb the terminal where the program's own input and output are taken."""
    if pipe := os.environ.get("SWEEP_DEBUG_INPUT"):
        terminal[:] = terminal or [real_open(pipe)]
        debugger = sys._getframe(2).f_locals["self"]  # whose __init__ has called audit
        debugger.stdin, debugger.stdout, debugger.use_rawinput = terminal[0], sys.stderr, False


HANDLERS: dict[str, Callable[..., None]] = {
    "open": on_open,
    "os.rename": lambda _source, target, *_: trace.wrote(target),
    "os.mkdir": lambda name, *_: make_parent(name),
    "import": lambda _module, file, *_: on_compiled(file),
    "ctypes.dlopen": on_compiled,
    "os.putenv": on_putenv,
    "cpython.run_file": on_run_file,
    "pdb.Pdb": on_debugger,
}


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in HANDLERS:
        HANDLERS[event](*arguments)


class Served:
    """Stands for a built-in function of a path. Like that, and unlike a function, it does not bind to a class."""

    def __init__(self, real: Callable[..., Any], serve: Callable[..., Any]) -> None:
        self.__wrapped__, self.serve = real, serve
        self.__name__ = self.__qualname__ = real.__name__
        self.__doc__, self.__module__ = real.__doc__, "os" if real.__module__ == "posix" else "io"

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.serve(*arguments, **keywords)

    def __reduce__(self) -> str:
        return self.__name__


def served_open(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
    if isinstance(mode, str) and "r" in mode and "+" not in mode and "opener" not in keywords:
        file = project.source_of(file)
    return real_open(file, mode, *arguments, **keywords)


def served_get_code(loader: machinery.SourceFileLoader, name: str) -> CodeType | None:
    path = project.find(loader.path, imported=True)
    if path is not None:
        trace.read(path)
    if path not in project.held or path is None or os.access(project.mark(path), os.F_OK):
        return real_get_code(loader, name)
    # Always from the copy, whose bytecode is cached by its contents. Python's own cache misses a quick edit of equal size.
    try:
        code = real_get_code(machinery.SourceFileLoader(name, project.copy_of(path)), name)
    except SyntaxError as error:
        error.filename = loader.path
        raise
    sys.modules["_imp"]._fix_co_filename(code, loader.path)
    return code


def served_get_data(loader: machinery.SourceFileLoader, path: str) -> bytes:
    return real_get_data(loader, project.source_of(path))


class DeletedModules:
    """Finds the held modules that have since been deleted or renamed."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        last = name.rpartition(".")[2]
        for folder in path or sys.path:
            stem = os.path.join(os.path.abspath(folder), last)
            for file in (stem + "/__init__.py", stem + ".py"):
                if file in project.held and not os.access(file, os.F_OK):
                    found = machinery.PathFinder.find_spec(name, path, target)
                    if found is not None and found.origin is not None:
                        return found
                    from importlib.util import spec_from_file_location

                    return spec_from_file_location(name, file)
        return None


class UncopiedModules:
    """Finds the modules that a program in its job's folder seeks by an entry like ".." of sys.path."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        originals = [] if path else [original_of(folder) for folder in sys.path]
        outside = [folder for folder in originals if folder and not (folder + "/").startswith(os.environ["SWEEP_COPIED_FROM"] + "/")]
        return machinery.PathFinder.find_spec(name, outside, target)


def serve_missing() -> None:
    """Has files that are gone, or too large to copy, seem to be there."""
    gone = [path for path in project.held if not os.access(path, os.F_OK)]
    if not gone and "SWEEP_COPIES" not in os.environ:
        return
    children: dict[str, set[str]] = {}
    for path in gone:
        while not os.access(path, os.F_OK):
            path, base = os.path.split(path)
            children.setdefault(path, set()).add(base)

    def served_stat(path: Any, **keywords: Any) -> os.stat_result:
        try:
            return real_stat(path, **keywords)
        except FileNotFoundError:
            if keywords.get("dir_fd") is not None:
                raise
            if original := uncopied(path):
                about = served_stat(original)
                if stat.S_ISDIR(about.st_mode):  # the program may go on to write there
                    os.makedirs(path, exist_ok=True)
                return about
            found = project.find(path)
            if found is None:
                raise
            return real_stat(project.copy_of(found) if found in project.held else HERE if found in children else found)

    def served_listdir(path: Any = ".") -> list[Any]:
        path = uncopied(path) or path
        lost = children.get(os.path.abspath(path), set()) if isinstance(path, (str, os.PathLike)) else set()
        return sorted(lost.union(real_listdir(path) if os.access(path, os.F_OK) else ())) if lost else real_listdir(path)

    def served_scandir(path: Any = ".") -> Any:
        return real_scandir(uncopied(path) or path)

    for real, serve in ((real_stat, served_stat), (real_listdir, served_listdir), (real_scandir, served_scandir)):
        served = Served(real, serve)
        setattr(os, real.__name__, served)
        for abilities in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
            if real in abilities:
                abilities.add(served)


def numbers_in(data: Any, prefix: str = "") -> Iterator[tuple[str, float]]:
    for key, value in data.items():
        if hasattr(value, "items"):
            yield from numbers_in(value, f"{prefix}{key}.")
        elif not isinstance(value, (str, bytes)):
            try:
                yield f"{prefix}{key}", float(value.item() if hasattr(value, "item") else value)
            except (TypeError, ValueError, RuntimeError):
                continue  # a picture, a table or a histogram


class WandbLog:
    """Notes each call of wandb.log as a line of JSON, with W&B's own count of steps."""

    def __init__(self, path: str) -> None:
        import json

        self.path, self.step = path, 0
        if os.access(path, os.F_OK):  # a resumed run counts on
            with real_open(path, "rb") as file:
                file.seek(max(0, real_stat(path).st_size - 65536))
                for line in file.read().splitlines()[-1:]:
                    self.step = json.loads(line).get("_step", -1) + 1 if line.startswith(b"{") and line.endswith(b"}") else 0

    def add(self, data: Any, step: int | None = None, commit: bool | None = None, **_: Any) -> None:
        import json
        import time

        if step is not None:
            self.step = int(step)
        with real_open(self.path, "a") as file:
            file.write(json.dumps({**dict(numbers_in(data)), "_step": self.step, "_timestamp": time.time()}) + "\n")
        if commit or step is None and commit is None:
            self.step += 1


def watch_wandb(wandb: Any) -> None:
    import json

    log, real_init = WandbLog(os.environ["SWEEP_WANDB_LOG"]), wandb.init
    offline = "SWEEP_WANDB_CONFIG" in os.environ

    def init(*arguments: Any, **keywords: Any) -> Any:
        run = real_init(*arguments, **({**keywords, "mode": "disabled"} if offline else keywords))
        if offline:
            # As under W&B's own agent, the sweep's values beat the script's defaults.
            given = json.loads(os.environ["SWEEP_WANDB_CONFIG"])
            run.config.update_locked(given, user="sweep", _allow_val_change=True)
        real_log = run.log
        if not hasattr(real_log, "noted"):

            def noted_log(data: Any, *more: Any, **named: Any) -> Any:
                outcome = real_log(data, *more, **named)
                log.add(data, *more[:2], **named)
                return outcome

            vars(noted_log)["noted"] = True
            run.log = noted_log
        wandb.log = run.log
        return run

    wandb.init = init
    if offline:
        wandb.login = lambda *_, **__: True


class WandbFinder:
    """Lets the real wandb be imported, and then watches it."""

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None) -> machinery.ModuleSpec | None:
        spec = machinery.PathFinder.find_spec(name, path, target) if name == "wandb" else None
        if spec is None or spec.origin is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_watch(module: ModuleType) -> None:
            execute(module)
            if hasattr(module, "init"):
                watch_wandb(module)

        vars(spec.loader)["exec_module"] = execute_and_watch
        return spec


def run_other_sitecustomize() -> None:
    """Ours hides the one that the user or the system may have."""
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    spec = machinery.PathFinder.find_spec("sitecustomize", sys.path)
    if spec is not None and spec.loader is not None and spec.origin is not None and os.path.dirname(os.path.dirname(spec.origin)) != os.path.dirname(HERE):
        module = type(sys)("sitecustomize")
        module.__spec__, module.__file__ = spec, spec.origin
        spec.loader.exec_module(module)


def install() -> None:
    served = Served(real_open, served_open)
    vars(builtins)["open"] = vars(io)["open"] = served
    vars(io)["open_code"] = Served(io.open_code, lambda path: served_open(path, "rb"))
    setattr(machinery.SourceFileLoader, "get_code", served_get_code)  # noqa: B010
    setattr(machinery.SourceFileLoader, "get_data", served_get_data)  # noqa: B010
    finders: list[Any] = sys.meta_path
    if "SWEEP_COPIES" in os.environ:
        finders.append(UncopiedModules)
    finders.insert(finders.index(machinery.PathFinder), DeletedModules)
    if "SWEEP_WANDB_LOG" in os.environ:
        finders.insert(0, WandbFinder)
    serve_missing()
    vars(audit)["__cantrace__"] = True  # for a debugger or profiler in an edited script
    sys.addaudithook(audit)


if __name__ == "sitecustomize":
    project = Project()
    trace: Trace = Trace()
    install()
    run_other_sitecustomize()
