// Package tunnel answers a CONNECT request, on a connection taken over from its HTTP server.
// An error in writing is only the client hanging up, so none is returned.
package tunnel

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
)

// Accept tells the client that it is connected.
func Accept(client net.Conn) { _, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n") }

// Refuse puts the reason in the status line, which is all that a client passes on.
func Refuse(client net.Conn, status int, reason string) {
	fmt.Fprintf(client, "HTTP/1.1 %d %s\r\n\r\n", status, strings.Join(strings.Fields(reason), " "))
}

// To joins the client to a server until either hangs up.
func To(client net.Conn, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		Refuse(client, http.StatusBadGateway, err.Error())
		return
	}
	defer server.Close()
	Accept(client)
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}
