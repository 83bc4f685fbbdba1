package code

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeFiles(t *testing.T, files map[string]string) (root string) {
	root = realPath(t.TempDir())
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func heldNames(t *testing.T, root string, named ...string) (names []string) {
	isNamed := map[string]bool{}
	for _, name := range named {
		isNamed[filepath.Join(root, name)] = true
	}
	found, err := candidates(t.Context(), root, isNamed)
	chosen, tooMany := choose(found, isNamed)
	if err := errors.Join(err, tooMany); err != nil {
		t.Fatal(err)
	}
	for _, f := range chosen {
		names = append(names, strings.TrimPrefix(f.path, root+"/"))
	}
	return slices.Sorted(slices.Values(names))
}

func TestNoSecretOrDataIsHeld(t *testing.T) {
	root := writeFiles(t, map[string]string{
		"train.py": "", "conf/a.yaml": "", "named.txt": "", "big.py": strings.Repeat("#", dataBytes+1),
		".env": "", ".hidden/b.py": "", "keys.py": "", ".gitignore": "keys.py", "venv/pyvenv.cfg": "", "venv/lib/c.py": "",
	})
	if err := os.Symlink(".env", filepath.Join(root, "link.py")); err != nil {
		t.Fatal(err)
	}
	if got := heldNames(t, root, "named.txt", ".env"); !slices.Equal(got, []string{"named.txt", "train.py"}) {
		t.Errorf("without a repository, holds %q", got)
	}
	git := exec.Command("sh", "-c", "git init -q . && git add --force . && touch untracked.txt new.py")
	if git.Dir = root; git.Run() != nil {
		t.Skip("there is no git")
	}
	if got := heldNames(t, root, ".env", "keys.py"); !slices.Equal(got, []string{"conf/a.yaml", "named.txt", "new.py", "train.py"}) {
		t.Errorf("with git, holds %q", got)
	}
}

func TestTooMuchSourceIsRefusedWithItsLargestFolder(t *testing.T) {
	root := writeFiles(t, map[string]string{"train.py": "", "made/a.py": strings.Repeat("#", dataBytes), "tracked.txt": strings.Repeat("#", dataBytes)})
	many := func(name string) []candidate {
		return append(slices.Repeat([]candidate{{filepath.Join(root, name), true}}, mostSourceBytes/dataBytes+1), candidate{path: filepath.Join(root, "train.py")})
	}
	if _, err := choose(many("made/a.py"), nil); err == nil || !strings.Contains(err.Error(), "The most lies in\n  "+root+"/made") {
		t.Errorf("got %v", err)
	}
	if chosen, err := choose(many("tracked.txt"), nil); err != nil || len(chosen) != 1 {
		t.Errorf("with as much that is no source, got %d files, and %v", len(chosen), err)
	}
}

func TestDataIsKnownByItsSizeAndSamples(t *testing.T) {
	data := strings.Repeat("a", 2*dataBytes)
	seen := map[string]bool{}
	for i, text := range []string{data, data + "a", "b" + data[1:], data[1:] + "b"} {
		digest := new(digests).of(writeFiles(t, map[string]string{"data": text}) + "/data")
		if seen[digest] || !strings.HasPrefix(digest, fmt.Sprint(dataPrefix, len(text))) {
			t.Errorf("version %d has the digest %s", i, digest)
		}
		seen[digest] = true
	}
}

func TestAHomeFolderCountsWithoutItsSubfolders(t *testing.T) {
	home := writeFiles(t, map[string]string{"train.py": "", "agents/__init__.py": "", "other/project.py": ""})
	t.Setenv("HOME", home)
	if err := os.Mkdir(home+"/.git", fs.ModePerm); err != nil { // of the user's dotfiles
		t.Fatal(err)
	}
	if got := heldNames(t, home); !slices.Equal(got, []string{"agents/__init__.py", "train.py"}) || rootOf(home+"/other") != home+"/other" {
		t.Errorf("holds %q, and the other project is %s", got, rootOf(home+"/other"))
	}
}
