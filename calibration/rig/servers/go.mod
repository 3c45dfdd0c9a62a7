module serverrig

go 1.26
