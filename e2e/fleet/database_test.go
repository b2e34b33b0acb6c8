//go:build e2e && linux

// Package fleet tests servers that share a real PostgreSQL, all on loopback. GARDEFOU_POSTGRES_BIN names the
// folder that holds initdb and pg_ctl; .ci/steps/40-fleet.sh sets it.
package fleet

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
)

// cluster is a PostgreSQL server of the test's own, with default settings.
type cluster struct {
	t         testing.TB
	dir       string
	port      int
	owner     *syscall.Credential // PostgreSQL refuses to run as root
	databases int
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startCluster(t testing.TB) *cluster {
	if os.Getenv("GARDEFOU_POSTGRES_BIN") == "" {
		t.Fatal("set GARDEFOU_POSTGRES_BIN to the folder that holds initdb, or run .ci/steps/40-fleet.sh")
	}
	dir, err := os.MkdirTemp("", "gardefou-postgres") // t.TempDir is closed to other users
	check(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	c := &cluster{t: t, dir: dir, port: listener.Addr().(*net.TCPAddr).Port}
	check(t, listener.Close())

	if os.Getuid() == 0 {
		nobody, err := user.Lookup("nobody")
		check(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		c.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		check(t, os.Chown(dir, uid, gid))
	}
	check(t, c.run("initdb", "--username=gardefou", "--auth=trust", "--encoding=UTF8", "--no-sync"))
	t.Cleanup(func() { _ = c.run("pg_ctl", "stop", "--mode=immediate") }) // it may be down already
	c.start()
	return c
}

func (c *cluster) run(program string, args ...string) error {
	command := exec.Command(filepath.Join(os.Getenv("GARDEFOU_POSTGRES_BIN"), program), args...)
	command.Dir, command.Env = c.dir, []string{"PGDATA=" + filepath.Join(c.dir, "data")}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: c.owner}
	if out, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, out)
	}
	return nil
}

func (c *cluster) start() {
	options := fmt.Sprintf("-c listen_addresses=127.0.0.1 -c port=%d -c unix_socket_directories=", c.port)
	check(c.t, c.run("pg_ctl", "start", "--wait", "--log=server.log", "--options="+options))
}

// crash stops the server with no chance to tidy up.
func (c *cluster) crash() { check(c.t, c.run("pg_ctl", "stop", "--mode=immediate")) }

func (c *cluster) url(database string) string {
	return fmt.Sprintf("postgres://gardefou@127.0.0.1:%d/%s?sslmode=disable", c.port, database)
}

// newDatabase returns the URL of an empty database.
func (c *cluster) newDatabase(t testing.TB) string {
	c.databases++
	name := fmt.Sprint("test", c.databases)
	execute(t, connect(t, c.url("postgres")), "CREATE DATABASE "+name)
	return c.url(name)
}

func connect(t testing.TB, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

func execute(t testing.TB, conn *pgx.Conn, sql string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), sql)
	check(t, err)
}
