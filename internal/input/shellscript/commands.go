package shellscript

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// wrappers run the command that follows their own options.
	wrappers    = strings.Fields("command env exec nice nohup setsid stdbuf sudo timeout")
	ownOperand  = regexp.MustCompile(`^(-.*|\w+=.*|[\d.]+[smh]?)$`)
	interpreter = regexp.MustCompile(`^(bash|sh|python[\d.]*|perl|ruby|node)$`)
	// inlineCode is an option after which an interpreter reads no file, or one whose value might be taken for a file.
	inlineCode = regexp.MustCompile(`^-$|^-[a-zA-Z]*[cms]|^--?[WXIMr]$|^--(version|help|eval)`)

	// silent commands make no file, so a name in them shows nothing.
	silent = strings.Fields(": echo printf logger true false set shopt sleep exit return date trap umask dirname basename pwd readlink realpath")
	// plain commands make no file in the working folder but those that they name.
	plain = strings.Fields("[ test apt-get awk blkid chown chgrp cut df dnf findmnt getent grep groupadd head hostname id jq kill ln ls lsblk mkdir mkfs mkfs.ext4 " +
		"mkfs.xfs modprobe mount mountpoint nproc nvidia-smi rm rpm sed seq service sort stat swapoff sysctl systemctl tail touch tr ulimit umount uname useradd usermod wc which yum")
	// unpackers may make files of any name.
	unpackers = strings.Fields("7z ansible-pull cpio docker eval find git make rsync scp svn tar unzip xargs")
)

func operands(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.HasPrefix(word, "-") })
}

// after returns the word that follows one of the options.
func after(words []string, options ...string) (value string, given bool) {
	i := slices.IndexFunc(words, func(word string) bool { return slices.Contains(options, word) })
	if i < 0 || i+1 == len(words) {
		return "", false
	}
	return words[i+1], true
}

func (w *walker) call(line uint, words []string) {
	for len(words) > 0 && slices.Contains(wrappers, path.Base(words[0])) {
		if words[0] == "command" && len(operands(words)) < len(words) { // which only asks
			w.named = append(w.named, words...)
			return
		}
		for words = words[1:]; len(words) > 0 && ownOperand.MatchString(words[0]); words = words[1:] {
			if slices.Contains([]string{"-u", "-g"}, words[0]) && len(words) > 1 {
				words = words[1:]
			} else if slices.Contains([]string{"-i", "-C", "-D"}, words[0]) { // which start somewhere else
				w.touched = true
				return
			}
		}
	}
	if len(words) == 0 {
		return
	}
	program, arguments := words[0], words[1:]
	if body := w.functions[program]; body != nil {
		if w.calls++; w.calls > mostCalls {
			w.filled = true
			return
		}
		syntax.Walk(body, w.visit)
		return
	}
	switch name := path.Base(program); {
	case program == "source" || program == ".":
		w.source(line, arguments)
	case strings.Contains(program, "/") && !path.IsAbs(program) || w.isBeside(program) && path.Ext(program) != "":
		w.run(line, "runs", program)
	case interpreter.MatchString(name):
		w.interpret(line, name, arguments)
	case name == "cd" || name == "pushd" || name == "popd":
		w.changeDir(operands(arguments))
	case name == "read" || name == "unset":
		for _, variable := range arguments {
			w.variables[variable] = unknown
		}
	case !slices.Contains(silent, name):
		w.other(line, program, arguments)
	}
}

func (w *walker) changeDir(to []string) {
	if len(to) != 1 {
		w.dir = unknown
		return
	}
	w.dir = resolve(w.dir, to[0])
}

// run is for a script. One that is there may do anything.
func (w *walker) run(line uint, verb, file string) {
	missing := w.need(line, verb, file)
	w.filled = w.filled || !missing && !w.tolerant && !strings.HasPrefix(file, "/etc/")
}

func (w *walker) source(line uint, arguments []string) {
	// A name with neither a folder nor an extension is most often on PATH.
	if len(arguments) > 0 && (strings.ContainsAny(arguments[0], "/."+unknown) || w.isBeside(arguments[0])) {
		w.run(line, "sources", arguments[0])
	}
}

func (w *walker) interpret(line uint, name string, arguments []string) {
	isShell := strings.HasSuffix(name, "sh")
	for i, word := range arguments {
		switch {
		case word == "-m" && i+1 < len(arguments) && arguments[i+1] == "pip":
			w.other(line, "pip", arguments[i+2:])
			return
		case inlineCode.MatchString(word) || !isShell && !strings.HasPrefix(name, "python") && strings.HasPrefix(word, "-"):
			w.filled = true
			return
		case !strings.HasPrefix(word, "-") && (i == 0 || !strings.HasSuffix(arguments[i-1], "o")): // as in -o pipefail
			w.run(line, "runs", word)
			return
		}
	}
	w.filled = true // it reads its code from a pipe or a here-document
}

// other notes what any other program reads, and what it may make.
func (w *walker) other(line uint, program string, arguments []string) {
	name, files := path.Base(program), operands(arguments)
	reads := func(files ...string) {
		for _, file := range files {
			w.need(line, "reads", file)
		}
	}
	switch {
	case name == "cat":
		reads(files...)
		return
	case name == "chmod":
		reads(files[min(len(files), 1):]...)
		return
	case name == "tee":
		for _, file := range files {
			w.write(file)
		}
	case name == "cp" || name == "mv" || name == "install":
		w.copy(line, name, arguments)
		return
	case name == "pip" || name == "pip3":
		if file, given := after(arguments, "-r", "--requirement"); given {
			reads(file)
		}
		w.touched = true
	case name == "curl" || name == "wget":
		w.download(name, arguments)
	case name == "aws" && slices.Contains(files, "s3"):
		many := slices.Contains(files, "sync") || slices.Contains(arguments, "--recursive") || strings.Contains(strings.Join(arguments, ""), unknown)
		source := slices.IndexFunc(files, func(word string) bool { return strings.HasPrefix(word, "s3://") })
		w.filled = w.filled || many && (source < 0 || source+1 < len(files) && !w.isElsewhere(files[source+1]))
	case slices.Contains(unpackers, name):
		target, given := after(arguments, "-C", "-d")
		if name == "git" && len(files) > 2 && files[0] == "clone" {
			target, given = files[len(files)-1], true
		}
		w.filled = w.filled || !given && !w.isElsewhere(".") || given && !w.isElsewhere(target)
	case strings.Contains(program, unknown) || path.Ext(program) == ".sh":
		w.filled = true
	default:
		w.touched = w.touched || !slices.Contains(plain, name)
	}
	w.named = append(w.named, arguments...)
}

func (w *walker) copy(line uint, name string, arguments []string) {
	var files []string
	for i, word := range arguments {
		if word == "-t" || name == "install" && word == "-d" { // which put the target first, or have no source
			w.named, w.touched = append(w.named, arguments...), true
			return
		}
		if !strings.HasPrefix(word, "-") && (i == 0 || name != "install" || !slices.Contains([]string{"-m", "-o", "-g", "-Dm"}, arguments[i-1])) {
			files = append(files, word)
		}
	}
	if len(files) < 2 {
		return
	}
	target := files[len(files)-1]
	for _, source := range files[:len(files)-1] {
		if !w.need(line, "reads", source) {
			w.named = append(w.named, source)
			whole := strings.Contains(source, unknown) || path.Base(source) == "."
			w.filled = w.filled || whole && !w.isElsewhere(target)
		}
	}
	w.write(target)
}

// savesByName matches curl's options that name the file after its address.
var savesByName = regexp.MustCompile(`^-[a-zA-Z]*O|^--remote-name`)

// savesAs matches the options of curl or wget that are followed by the file's name.
var savesAs = map[string]*regexp.Regexp{
	"curl": regexp.MustCompile(`^-[a-zA-Z]*o$|^--output$`), "wget": regexp.MustCompile(`^-[a-zA-Z]*O$|^--output-document$`),
}

func (w *walker) download(name string, arguments []string) {
	if i := slices.IndexFunc(arguments, savesAs[name].MatchString); i >= 0 && i+1 < len(arguments) {
		w.write(arguments[i+1])
	} else if name == "wget" || slices.ContainsFunc(arguments, savesByName.MatchString) {
		w.touched = true // the server may name it
		for _, address := range operands(arguments) {
			w.write(path.Base(address))
		}
	}
}
