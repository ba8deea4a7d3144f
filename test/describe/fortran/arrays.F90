! Hands arrays to record.c, with Fortran's own account of each. README.md says how to run it.
#define PLAIN(name, dtype, a) call plain(a); call answer(name, dtype, shape(a), 0*shape(a), transfer(a, [0_1]), .false.)
#define SECTION(name, dtype, a) PLAIN(name, dtype, a(3:1:-1, 1:4:2))

program arrays
  use iso_c_binding
  implicit none
  interface
    subroutine plain(a) bind(c)
      type(*) :: a(..)
    end
    subroutine pointed(a) bind(c)
      real(4), pointer :: a(:, :)
    end
    subroutine owned(a) bind(c)
      real(8), allocatable :: a(:, :)
    end
  end interface
  type, bind(c) :: pair
    integer(c_int) :: key
    real(c_float) :: weight
  end type

  integer :: i
  integer, parameter :: n(3, 4) = reshape([(i, i=1, 12)], [3, 4])
  integer(1) :: integer1(3, 4) = n
  integer(2) :: integer2(3, 4) = n
  integer(4) :: integer4(3, 4) = n
  integer(8) :: integer8(3, 4) = n
  integer(16) :: integer16(3, 4) = n
  logical(1) :: logical1(3, 4) = mod(n, 2) == 0
  logical(2) :: logical2(3, 4) = mod(n, 2) == 0
  logical(4) :: logical4(3, 4) = mod(n, 2) == 0
  logical(8) :: logical8(3, 4) = mod(n, 2) == 0
  real(4), target :: real4(3, 4) = n
  real(8) :: real8(3, 4) = n
  complex(4) :: complex4(3, 4) = cmplx(n, -n)
  complex(8) :: complex8(3, 4) = cmplx(n, -n)
#ifdef __flang__
  real(2) :: real2(3, 4) = n
  real(3) :: real3(3, 4) = n
#endif
#if __flang_major__ >= 20
  unsigned(1) :: unsigned1(3, 4) = uint(n, 1)
  unsigned(2) :: unsigned2(3, 4) = uint(n, 2)
  unsigned(4) :: unsigned4(3, 4) = uint(n, 4)
  unsigned(8) :: unsigned8(3, 4) = uint(n, 8)
#endif
  character(3) :: words(3) = ["one", "two", "six"]
  type(pair) :: pairs(3) = [(pair(i, -i), i=1, 3)]
  real(4), pointer :: p(:, :) => null()
  real(8), allocatable :: heap(:, :)

  SECTION("integer1", "int8", integer1)
  SECTION("integer2", "int16", integer2)
  SECTION("integer4", "int32", integer4)
  SECTION("integer8", "int64", integer8)
  SECTION("integer16", "opaque", integer16)
  SECTION("logical1", "bool", logical1)
  SECTION("logical2", "int16", logical2)
  SECTION("logical4", "int32", logical4)
  SECTION("logical8", "int64", logical8)
  SECTION("real4", "float32", real4)
  SECTION("real8", "float64", real8)
  SECTION("complex4", "complex64", complex4)
  SECTION("complex8", "complex128", complex8)
#ifdef __flang__
  SECTION("real2", "float16", real2)
  SECTION("real3", "bfloat16", real3)
#endif
#if __flang_major__ >= 20
  SECTION("unsigned1", "uint8", unsigned1)
  SECTION("unsigned2", "uint16", unsigned2)
  SECTION("unsigned4", "uint32", unsigned4)
  SECTION("unsigned8", "uint64", unsigned8)
#endif
  PLAIN("scalar", "float64", real8(2, 2))
  PLAIN("empty section", "int32", integer4(:, 3:2))
  PLAIN("strings", "opaque", words(3:1:-2))
  PLAIN("derived type", "opaque", pairs(1:3:2))

  call pointed(p); call absent("null pointer", .false.)
  p(-2:, 5:) => real4(1:3:2, 4:1:-1)
  call pointed(p); call answer("pointer", "float32", shape(p), lbound(p), transfer(p, [0_1]), .false.)
  i = 1
  p => real4(3:i, :)
  call pointed(p); call answer("empty pointer", "float32", shape(p), lbound(p), [integer(1) ::], .false.)

  call owned(heap); call absent("unallocated", .true.)
  allocate (heap(0:2, -1:2), source=real8)
  call owned(heap); call answer("allocatable", "float64", shape(heap), lbound(heap), transfer(heap, [0_1]), .true.)
  deallocate (heap)
  allocate (heap(4:1, 1:-1))
  call owned(heap); call answer("empty allocatable", "float64", shape(heap), lbound(heap), [integer(1) ::], .true.)

contains
  ! Each of these two ends the line that record.c began.
  subroutine answer(name, dtype, extents, lower, bytes, deallocatable)
    character(*) :: name, dtype
    integer :: extents(:), lower(:)
    integer(1) :: bytes(:)
    logical :: deallocatable
    write (*, '(5a, *(i0, :, ","))', advance="no") '"name":"', name, '","dtype":"', dtype, '","shape":[', extents
    write (*, '(a, *(i0, :, ","))', advance="no") '],"lowerBounds":[', lower
    write (*, '(a, *(z2.2))', advance="no") '],"elements":"', bytes
    write (*, '(3a)') '","deallocatable":', trim(merge("true ", "false", deallocatable)), '}'
    flush (6)
  end

  subroutine absent(name, deallocatable)
    character(*) :: name
    logical :: deallocatable
    write (*, '(5a)') '"name":"', name, '","deallocatable":', trim(merge("true ", "false", deallocatable)), '}'
    flush (6)
  end
end
